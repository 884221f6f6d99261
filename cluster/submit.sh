#!/usr/bin/env bash
# Distributes a count over a Slurm cluster: a job array of parts, then a final step that completes and combines them.
set -euo pipefail
if (($# < 4)) || [[ ! $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 PARTS FOLDER [place|paths] PIECE BOARD [FLAGS...]" >&2
    exit 2
fi
part_count=$1 work_directory=${2%/} job_script=$(dirname -- "$0")/count.sbatch
shift 2
if [[ $work_directory == *\\* ]]; then
    echo "$0: FOLDER '$work_directory' must not contain a backslash, which disables sbatch --output patterns" >&2
    exit 2
fi
verb=(place)
[[ $1 != place && $1 != paths ]] || verb=()

# Validate the input before submitting. Exit code 3 (too large) is accepted, because a node may have more memory.
"${BOARDCOUNT:-boardcount}" ${verb[@]+"${verb[@]}"} "$@" "--work=$work_directory" --part "1/$part_count" --plan ||
    (($? == 3))

# sbatch exports the environment. If this script runs inside a job, the new jobs must not inherit its ID and limits.
unset SLURM_ARRAY_TASK_ID SLURM_CPUS_PER_TASK SLURM_MEM_PER_NODE SLURM_MEM_PER_CPU
# These would make the final step an array, wait for the parts before submitting it, or divert the errors from the logs.
unset SBATCH_ARRAY_INX SBATCH_WAIT SBATCH_ERROR
mkdir -p -- "$work_directory.logs"
log_directory=${work_directory//%/%%}.logs
# The jobs need PATH and BOARDCOUNT, even where SBATCH_EXPORT is NONE.
submit=(sbatch --parsable --export=ALL)
# --parsable prints ID or ID;CLUSTER. An ID is valid only on its own cluster.
array_output=$("${submit[@]}" --array="1-$part_count" --output="$log_directory/part-%a.txt" \
    "$job_script" "$part_count" "$work_directory" "$@")
array_id=${array_output%%;*}
[[ $array_output != *';'* ]] || submit+=("--clusters=${array_output#*;}")
# afterany: the final step runs even if some tasks failed, timed out or were cancelled.
final_output=$("${submit[@]}" --dependency="afterany:$array_id" --output="$log_directory/final.txt" \
    "$job_script" "$part_count" "$work_directory" "$@")
echo "array $array_id, final step ${final_output%%;*}; the answer will be in $work_directory.answer"
