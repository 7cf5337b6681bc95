#!/usr/bin/env bash
# Runs the scenarios of the official MCP conformance suite that fit a server with tools of its own.
# Needs Node.js 22 or newer, and `everkeep` on the PATH.
set -euo pipefail

scratch=$(mktemp -d)
cd "$scratch"
npm install --silent --ignore-scripts --prefix . @modelcontextprotocol/conformance@0.2.0-alpha.12

export EVERKEEP_STATE_DIR=$scratch/state EVERKEEP_CONFIG=$scratch/settings.json
echo '{"ui_port": null, "port": 0}' >settings.json
touch log
everkeep serve --vault vault 2>log &
server=$!
trap 'kill $server; wait $server; rm -rf "$scratch"' EXIT
until grep -q serves log; do kill -0 $server && sleep 0.2; done
url=$(grep -om1 'http://[0-9.:]*' log | head -1)$(everkeep token | head -1)

# These two checks call a fixture tool that only the suite's own example server has.
cat >baseline.yml <<'END'
server:
  - server-stateless:sep-2575-server-rejects-undeclared-capability
  - server-stateless:sep-2575-missing-capability-http-400
END

run() {
    for scenario in "${@:2}"; do
        node_modules/.bin/conformance server --url "$url" --spec-version "$1" --scenario "$scenario" \
            --expected-failures baseline.yml >result 2>&1 || { cat result; exit 1; }
        echo "$1 $scenario: $(grep -a 'Passed:' result)"
    done
}
run 2025-11-25 server-initialize ping tools-list prompts-list dns-rebinding-protection
run 2026-07-28 server-stateless tools-list prompts-list http-header-validation dns-rebinding-protection \
    server-sse-multiple-streams
