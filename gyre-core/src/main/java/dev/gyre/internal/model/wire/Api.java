package dev.gyre.internal.model.wire;

import dev.gyre.cost.Charge;
import dev.gyre.model.Model;
import dev.gyre.model.ModelException;
import dev.gyre.model.ModelRequest;
import dev.gyre.model.Reply;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** A model API's formats, as one conversation uses them with one model. */
public interface Api {

    /** Returns the request's body in pieces. */
    List<byte[]> body(ModelRequest request);

    /** Returns the headers that this request needs, other than credentials. */
    default Map<String, String> headers(ModelRequest request) {
        return Map.of();
    }

    ReplyReader reader(ModelRequest request, Model.Listener listener);

    /** Reads one reply, from a stream's events or from a whole body. */
    interface ReplyReader {

        /** Takes the data of the next event, and returns whether more are expected. */
        boolean event(EventSource.Data data) throws ModelException;

        /** Takes the body of a reply that was not streamed. */
        void whole(JsonNode body) throws ModelException;

        /** Returns the reply, or throws if it has not ended properly. */
        Reply reply() throws ModelException;

        /** Returns what the server has reported as billed so far. */
        List<Charge> charges();
    }
}
