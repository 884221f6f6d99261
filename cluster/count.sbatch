#!/usr/bin/env bash
# Runs one job of a count: one part if it is an array task, and otherwise the final step. submit.sh submits both.
# Set these from `boardcount ... --plan`, with twice the planned memory, and add your account and partition.
#SBATCH --job-name=boardcount
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --cpus-per-task=2
#SBATCH --mem=4G
#SBATCH --time=12:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail
part_count=$1 work_directory=$2
shift 2
[[ $1 == place || $1 == paths ]] || set -- place "$@"

has_flag() {
    local flag=$1 argument
    shift
    for argument; do
        [[ $argument == "$flag" || $argument == "$flag"=* ]] && return
    done
    return 1
}

count_command=("${BOARDCOUNT:-boardcount}" "$@" "--work=$work_directory")
# Slurm sets SLURM_CPUS_PER_TASK only with --cpus-per-task, and SLURM_MEM_PER_NODE not with --mem-per-cpu.
cpu_count=${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}
memory_mib=${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * cpu_count))}
has_flag --threads "$@" || count_command+=(--threads "$cpu_count")
# --mem=0 requests the whole node, so boardcount's default limit applies.
if ((memory_mib > 0)) && ! has_flag --memory "$@"; then
    count_command+=(--memory "$((memory_mib * 9 / 10))M")
fi

if [[ -n ${SLURM_ARRAY_TASK_ID:-} ]]; then
    exec "${count_command[@]}" --part "$SLURM_ARRAY_TASK_ID/$part_count"
fi
"${count_command[@]}" > "$work_directory.answer.partial"
mv -- "$work_directory.answer.partial" "$work_directory.answer"
