#!/usr/bin/env bash
# Runs cluster/submit.sh on a private one-node Slurm cluster, cancels one running task, and checks the answer.
# Then runs the same count under GNU parallel. Needs root, and Debian's slurm-wlm, iproute2 and parallel.
set -euo pipefail
root=$(realpath "$(dirname "$0")/..")
if [[ ${1:-} != inside ]]; then
    [[ -n ${BOARDCOUNT:-} ]] || cargo build --release --manifest-path "$root/Cargo.toml" --target-dir "$root/target"
    # In a separate network namespace, the daemons can listen only on the loopback device.
    exec unshare --net --uts "$0" inside
fi
export BOARDCOUNT=${BOARDCOUNT:-$root/target/release/boardcount}
hostname localhost
ip link set lo up
# Slurm resolves no name unless there is some address besides 127.0.0.1.
ip address add 127.0.0.2/8 dev lo

cd "$(mktemp -d)"
chmod 755 .
daemon_pids=()
trap 'kill "${daemon_pids[@]}" || true; wait; rm -rf "$PWD"' EXIT
export SLURM_CONF=$PWD/slurm.conf
cat > slurm.conf <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$PWD/munge.socket
StateSaveLocation=$PWD
SlurmdSpoolDir=$PWD
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 RealMemory=9000
PartitionName=test Nodes=localhost Default=YES
END

wait_until() {
    for _ in $(seq 1500); do
        "$@" && return
        sleep 0.2
    done
    tail -n 20 ./*.log >&2
    echo "timed out after 300 s waiting for: $*" >&2
    exit 1
}
is_idle() { [[ $(sinfo --noheader --format=%t 2> /dev/null) == idle ]]; }
is_running() { [[ $(squeue --noheader --jobs="$1" --format=%t) == R ]]; }
is_queue_empty() { [[ -z $(squeue --noheader) ]]; }

mungekey --create --keyfile munge.key
munged --foreground --force --key-file munge.key --socket "$PWD/munge.socket" --pid-file munge.pid --seed-file munge.seed &> munge.log &
daemon_pids+=($!)
wait_until test -S munge.socket
slurmctld -D &> slurmctld.log &
daemon_pids+=($!)
slurmd -D &> slurmd.log &
daemon_pids+=($!)
wait_until is_idle
ss --listening --tcp --numeric

# With more memory, this count would run in a single pass.
question=(king 33 --total --verify --memory 100M)
expected=$("$BOARDCOUNT" place "${question[@]}")
submit_output=$("$root/cluster/submit.sh" 4 'kings 33%' "${question[@]}" | tee /dev/stderr | tail -n 1)
array_id=${submit_output#array } array_id=${array_id%%,*}
wait_until is_running "${array_id}_2"
wait_until test -e 'kings 33%/modulo-2147483629.work'
scancel "${array_id}_2"
wait_until is_queue_empty
tail ./*.logs/*
grep --quiet CANCELLED ./*.logs/part-2.txt
[[ $(< 'kings 33%.answer') == "$expected" ]]
echo "Slurm: the answer is right, with task 2 cancelled"

cycles=(paths wazir 10 --closed)
sbatch --array=1-1 --output=outer.log --wrap "'$root/cluster/submit.sh' 2 cycles ${cycles[*]}"
wait_until test -e cycles.answer
[[ $(< cycles.answer) == "$("$BOARDCOUNT" "${cycles[@]}")" ]]
echo "Slurm: the answer of paths is right, submitted from an array job"

# The wrapper logs the arguments that each job passes.
printf '#!/bin/sh\necho "$*" >&2\nexec "%s" "$@"\n' "$BOARDCOUNT" > wrapper
chmod +x wrapper
cp -r "$root/cluster" .
sed -i 's/--mem=4G/--mem-per-cpu=500M/; s/--cpus-per-task=2/--mincpus=2/' cluster/count.sbatch
for _ in 1 2; do
    BOARDCOUNT=$PWD/wrapper SBATCH_EXPORT=NONE SBATCH_ARRAY_INX=1 cluster/submit.sh 2 per-cpu "${cycles[@]}"
    wait_until is_queue_empty
done
cat per-cpu.logs/*
cmp cycles.answer per-cpu.answer
[[ $(grep --count -e '--threads 2 --memory 900M' per-cpu.logs/part-1.txt) == 2 ]]
echo "Slurm: --mem-per-cpu sets the limit, SBATCH_ variables are overridden, and logs are appended to"

parallel "$BOARDCOUNT" place "${question[@]}" --work shared --part {}/4 ::: 1 2 3 4
[[ $("$BOARDCOUNT" place "${question[@]}" --work shared) == "$expected" ]]
echo "GNU parallel: the answer is right"
