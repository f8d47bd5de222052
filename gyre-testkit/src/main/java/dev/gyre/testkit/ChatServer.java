package dev.gyre.testkit;

/** The servers whose forms of Chat Completions are imitated, each below a path of its own. */
enum ChatServer {
    LLAMA_CPP(
            "/v1",
            "OPENAI",
            "reasoning_content",
            "request (%d tokens) exceeds the available context size (%d tokens), try increasing it"),
    VLLM(
            "/vllm/v1",
            "",
            "reasoning",
            "This model's maximum context length is %2$d tokens. However, your prompt contains at least %1$d input tokens"),
    OLLAMA("/ollama/v1", "OLLAMA", "reasoning", ""),
    OPENROUTER(
            "/openrouter/v1",
            "OPENROUTER",
            "reasoning",
            "This endpoint's maximum context length is %2$d tokens. However, you requested about %1$d tokens"),
    DEEPSEEK(
            "/deepseek",
            "DEEPSEEK",
            "reasoning_content",
            "This model's maximum context length is %2$d tokens. However, you requested %1$d tokens (%1$d in the messages, 0 in the completion)"),
    GEMINI("/gemini", "GEMINI", "", "The input token count (%d) exceeds the maximum number of tokens allowed (%d)");

    final String base;

    /** What its variables start with, or empty if it shares another's. */
    final String prefix;

    /** Empty if it does not show reasoning. */
    final String reasoningField;

    /** A format that takes the prompt's tokens and the window. */
    final String overflow;

    ChatServer(String base, String prefix, String reasoningField, String overflow) {
        this.base = base;
        this.prefix = prefix;
        this.reasoningField = reasoningField;
        this.overflow = overflow;
    }

    boolean isLocal() {
        return this == LLAMA_CPP || this == VLLM || this == OLLAMA;
    }
}
