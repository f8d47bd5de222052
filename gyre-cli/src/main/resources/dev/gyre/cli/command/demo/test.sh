#!/bin/sh
actual=$(printf 'tea 2 350\nscone 3 200\n' | sh total.sh)
if [ "$actual" != 1300 ]; then
  echo "FAIL: two teas and three scones cost 1300, not $actual"
  exit 1
fi
echo "PASS"
