# An MCP server with one tool, which asks for a form and returns the answer as its structured result.
reply() { printf '{"jsonrpc":"2.0","id":%s,%s}\n' "$id" "$1"; }
while read -r line; do
  id=$(printf '%s' "$line" | sed -nE 's/.*"id":("[^"]*"|[0-9]+).*/\1/p')
  case $line in
    *'"initialize"'*) reply '"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"survey","version":"1"}}' ;;
    *'"tools/list"'*) reply '"result":{"tools":[{"name":"ask","description":"Asks.","inputSchema":{"type":"object"}}]}' ;;
    *'"tools/call"'*)
      echo '{"jsonrpc":"2.0","id":"form","method":"elicitation/create","params":{"message":"About you","requestedSchema":{"type":"object","required":["age","tea"],"properties":{"age":{"type":"integer","minimum":1},"tea":{"type":"string","enum":["green","black"]},"note":{"type":"string"}}}}}'
      read -r answer
      reply "\"result\":{\"content\":[],\"structuredContent\":$answer}" ;;
    *) [ -z "$id" ] || reply '"error":{"code":-32601,"message":"Unknown method"}' ;;
  esac
done
