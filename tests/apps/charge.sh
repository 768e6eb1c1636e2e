#!/bin/sh
# A charge in a process of its own: charge.sh ID SECONDS
mark() { printf '{"what":"%s","label":"%s","pid":%s,"attempt":0,"key":"","at":%s}\n' "$1" "$2" $$ "$(date +%s.%N)" >>ledger; }
mark spawned "$1"
sleep "$2"
mark charged "$1"
: >"landed-$1"
