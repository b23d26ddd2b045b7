#!/usr/bin/env bash
# Runs every MPI example across two hosts, with a hostfile and then under Slurm. The hosts are
# network namespaces of this machine, with names of their own, and reach only each other.
# Needs root, iproute2, and for Slurm the packages slurmctld, slurmd, slurm-client and munge.
set -euo pipefail
self=$(readlink -f "$0")
root=$(readlink -f "$(dirname "$self")/../..")

# In place of ssh: on HOST COMMAND...
if [[ ${1:-} == on ]]; then
  exec ip netns exec "$2" unshare --uts bash -c "hostname $2; ${*:3}"
fi

mapfile -t examples < <(grep -l '#include <mpi.h>' "$root"/chapters/*/*.cpp |
  sed 's|.*/||; s|\.cpp$||; s|_|-|g')
# `run` leaves each program in build/default/examples.
for example in "${examples[@]}"; do "$root/forkjoin" run "$example" >/dev/null; done

scratch=$(mktemp -d)
hosts=("fj$$a" "fj$$b")
clean_up() {
  for host in "${hosts[@]}"; do
    ip netns pids "$host" | xargs -r kill -KILL
    ip netns delete "$host"
  done
  rm -rf "$scratch" "${hosts[@]/#//etc/netns/}"
}
trap clean_up EXIT

for host in "${hosts[@]}"; do ip netns add "$host"; done
ip link add wire netns "${hosts[0]}" type veth peer name wire netns "${hosts[1]}"
for i in 0 1; do
  ip -n "${hosts[i]}" address add "192.0.2.$((i + 1))/24" dev wire
  ip -n "${hosts[i]}" link set wire up
  ip -n "${hosts[i]}" link set lo up
  mkdir -p "/etc/netns/${hosts[i]}"
  printf '127.0.0.1 localhost\n192.0.2.1 %s\n192.0.2.2 %s\n' "${hosts[@]}" \
    >"/etc/netns/${hosts[i]}/hosts"
done

# Four ranks may have to share two cores.
export OMPI_MCA_mpi_yield_when_idle=1
# Debian's settings rule out the component for one-sided access over TCP.
export OMPI_MCA_osc=^ucx
run_all() {
  for example in "${examples[@]}"; do
    echo "== $1 $example"
    timeout 120 "$self" on "${hosts[0]}" "$@" "$root/build/default/examples/$example"
  done
}

printf '%s slots=2\n' "${hosts[@]}" >"$scratch/hosts"
printf '#!/bin/sh\nexec %s on "$@"\n' "$self" >"$scratch/remote"
chmod +x "$scratch/remote"
OMPI_MCA_plm_rsh_agent=$scratch/remote \
  run_all mpirun --allow-run-as-root --bind-to none --hostfile "$scratch/hosts" -n 4

if ! command -v slurmctld >/dev/null; then
  echo "Slurm is not installed, so srun was not tried."
  exit
fi
export SLURM_CONF=$scratch/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=forkjoin
SlurmctldHost=${hosts[0]}
AuthInfo=socket=$scratch/munge
StateSaveLocation=$scratch
SlurmctldPidFile=$scratch/controller.pid
SlurmdPidFile=$scratch/%n.pid
SlurmdSpoolDir=$scratch/%n
TmpFS=$scratch/%n
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SlurmdParameters=config_overrides
NodeName=${hosts[0]},${hosts[1]} CPUs=2
PartitionName=all Nodes=ALL Default=YES
END
echo CgroupPlugin=cgroup/v1 >"$scratch/cgroup.conf" # This one starts without cgroups.
mkdir "${hosts[@]/#/$scratch/}"
mungekey --keyfile "$scratch/key"
"$self" on "${hosts[0]}" munged --force --key-file "$scratch/key" --socket "$scratch/munge" \
  --pid-file "$scratch/munge.pid" --log-file "$scratch/munge.log" --seed-file "$scratch/seed"
"$self" on "${hosts[0]}" slurmctld -L "$scratch/controller.log"
for host in "${hosts[@]}"; do "$self" on "$host" slurmd -L "$scratch/$host.log"; done
run_all srun --mpi=pmix --nodes=2 --ntasks-per-node=2
echo "== sbatch"
cd "$root"
timeout 120 "$self" on "${hosts[0]}" sbatch --wait --output "$scratch/job" chapters/*/examples.sbatch
cat "$scratch/job"
