#!/bin/sh
# Runs the outermost job, then the innermost on its own: first as Kettle needs them written, then
# with the `layered` source. $1 is the folder that holds kitchen.sh.
set -e
project=$(cd "$(dirname "$0")" && pwd)
cd "$project"
export OPT="-DPROJECT_HOME=. -DPROJECT_ENV=dev"

for job in jobs/nightly.kjb jobs/export_orders.kjb \
    without-wrappers/nightly.kjb.toml without-wrappers/export_orders.kjb.toml; do
    echo "== kitchen.sh -file=$job"
    log=$("${1:+$1/}kitchen.sh" -file="$job")
    echo "$log" | grep warehouse=
done
