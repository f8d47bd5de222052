package dev.gyre.internal.support;

import tools.jackson.databind.json.JsonMapper;

/** Holds the mapper between JSON and Java objects. It is set up on first use, which most runs never make. */
public final class Binding {
    public static final JsonMapper MAPPER = new JsonMapper(Json.FACTORY.copy());

    private Binding() {}
}
