#!/usr/bin/env bash
# Runs a job whose two ranks talk over TCP between two network namespaces. It kills a rank, then cuts the link, and
# then lets the job finish: the table must be that of a plain run. Needs root, iproute2 and Open MPI.
#
#     scripts/check-network.sh PROGRAM    # built with --features mpi
set -euo pipefail
program=$(realpath "${1:?usage: scripts/check-network.sh PROGRAM}")
work=$(mktemp -d) a=spicy-$$-a b=spicy-$$-b
trap 'ip netns delete $a; ip netns delete $b; rm -rf "$work"' EXIT

ip netns add $a
ip netns add $b
ip link add wire netns $a type veth peer name wire netns $b
for end in $a:1 $b:2; do
  ip -n "${end%:*}" address add "192.0.2.${end#*:}/24" dev wire
  ip -n "${end%:*}" link set dev wire up
  ip -n "${end%:*}" link set dev lo up
done

# Open MPI starts its daemon on the second host with this in place of ssh.
cat >"$work/remote" <<END
#!/bin/sh
shift
exec ip netns exec $b unshare --uts sh -c "hostname second; \$*"
END
chmod +x "$work/remote"
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
job() {
  ip netns exec $a timeout 600 mpirun --host 192.0.2.1,192.0.2.2 --bind-to none --mca plm_rsh_agent "$work/remote" \
    --mca pml ob1 --mca btl tcp,self sh -c 'echo $$ >"$0/rank-$OMPI_COMM_WORLD_RANK"; exec "$@"' "$work" \
    "$program" generate --max-total 62 --threads 1 --checkpoint-every 1 --rank-timeout 10 --table "$work/table"
}
await_new_checkpoint() {
  touch "$work/now"
  until [[ $work/table/spicy-nim-checkpoint.json -nt $work/now ]]; do kill -0 $!; sleep 0.05; done
}

job & await_new_checkpoint
kill -KILL "$(<"$work/rank-1")"
wait $! && exit 1

job 2>"$work/log" & await_new_checkpoint
ip -n $b link set dev wire down
until grep "has not answered" "$work/log"; do kill -0 $!; sleep 0.2; done
ip -n $b link set dev wire up
wait $! && exit 1

job
echo "Over the link: $(ip netns exec $a cat /sys/class/net/wire/statistics/tx_bytes) bytes"
"$program" generate --max-total 62 --table "$work/plain"
"$program" verify --table "$work/table" --digest "$("$program" info --table "$work/plain" | awk '$1 == "digest:" { print $2 }')"
