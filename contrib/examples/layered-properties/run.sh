#!/bin/sh
# Runs the outermost job, then the innermost on its own. $1 is the folder that holds kitchen.sh.
set -e
project=$(cd "$(dirname "$0")" && pwd)
cd "$project"
export OPT="-DPROJECT_HOME=. -DPROJECT_ENV=dev"

for job in nightly export_orders; do
    echo "== kitchen.sh -file=jobs/$job.kjb"
    log=$("${1:+$1/}kitchen.sh" -file="jobs/$job.kjb")
    echo "$log" | grep warehouse=
done
