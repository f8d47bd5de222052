package dev.gyre.internal.support;

import tools.jackson.databind.json.JsonMapper;

/** The mapper between JSON and Java objects. It is set up on first use, which most runs never make. */
public interface Binding {
    JsonMapper MAPPER = new JsonMapper(Json.FACTORY.copy());
}
