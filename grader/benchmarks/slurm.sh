#!/usr/bin/env bash
# Grades a small class under a real one-node Slurm, loses a shard on purpose, finishes it, and
# compares the grades with a local run's. Slurm runs in namespaces of its own, with no network.
# Needs root, iproute2, and the packages slurmctld, slurmd, slurm-client and munge.
set -euo pipefail
root=$(readlink -f "$(dirname "$0")/../..")

if (($$ != 1)); then
  "$root/forkjoin" doctor >/dev/null
  exec unshare --net --uts --pid --fork --kill-child --mount-proc "$0"
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
hostname node
echo "127.0.0.2 node localhost" >hosts
mount --bind hosts /etc/hosts
ip address add 127.0.0.2/8 dev lo
ip link set lo up

export SLURM_CONF=$scratch/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=forkjoin
SlurmctldHost=node
AuthInfo=socket=$scratch/munge
StateSaveLocation=$scratch
SlurmctldPidFile=$scratch/controller.pid
SlurmdPidFile=$scratch/node.pid
SlurmdSpoolDir=$scratch/spool
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SlurmdParameters=config_overrides
NodeName=node CPUs=$(nproc)
PartitionName=all Nodes=ALL Default=YES
END
echo CgroupPlugin=cgroup/v1 >cgroup.conf # This one starts without cgroups.
mungekey --keyfile "$scratch/key"
munged --force --key-file "$scratch/key" --socket "$scratch/munge" \
  --pid-file "$scratch/munge.pid" --log-file "$scratch/munge.log" --seed-file "$scratch/seed"
slurmctld -L "$scratch/controller.log"
slurmd -L "$scratch/node.log"

student=0
for file in "$root"/solutions/*/amdahl/{amdahl.cpp,*/*.cpp}; do
  install -D -m 644 "$file" "the class/student-$((++student))/amdahl.cpp"
done
grade=("$root/forkjoin" grade "the class" --exercises amdahl)

echo "== The last shard is cancelled"
(until [[ $(squeue --noheader) ]]; do sleep 0.1; done && scancel 1_3) &
status=0
"${grade[@]}" --out cluster --slurm --shards 3 -- --time=10 || status=$?
((status == 3))
echo "== Again"
"${grade[@]}" --out cluster --slurm --shards 3 -- --time=10
echo "== Locally"
"${grade[@]}" --out local
diff cluster/grades.csv local/grades.csv
echo "The grades are the same."
