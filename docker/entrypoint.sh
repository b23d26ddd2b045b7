#!/usr/bin/env bash
# Runs the grader on what is mounted at /workspace: a clone of the course, or a folder for answers.
set -euo pipefail

workspace=/workspace
installed=/usr/local/share/forkjoin

refuse() {
  printf '%s\n' "forkjoin: $1" "${@:2}" >&2
  exit 3
}

require_own_workspace() {
  if ! mountpoint --quiet $workspace; then
    refuse "no folder is mounted, so your work would end with the container." \
      "Add to docker run: --volume \"\$PWD:$workspace\""
  fi
  local owner
  owner=$(stat --format %u:%g $workspace)
  if [[ -w $workspace ]]; then
    return
  elif [[ ${owner%:*} == "$EUID" ]]; then
    refuse "the mounted folder is read-only, so your work cannot be saved there."
  fi
  refuse "the mounted folder belongs to $owner, and user $EUID cannot write in it." \
    "Add to docker run: --user $owner" \
    "With Compose:      export FORKJOIN_USER=$owner" \
    "With Podman:       --userns keep-id"
}

# A clone's exercises are written for its own harness and its own kind of manifest.
warn_of_another_version() {
  local part
  for part in grader/harness/include grader/course; do
    if ! diff --recursive --brief --exclude='.*' {$workspace,$installed}/$part &>/dev/null; then
      echo "forkjoin: this image is of another version than your clone." \
        "Run: docker compose build" >&2
      return
    fi
  done
}

has_network() {
  [[ $(wc --lines </proc/net/route) -gt 1 ]] || grep --quiet --invert-match ' lo$' /proc/net/ipv6_route
} 2>/dev/null

saves_work() {
  [[ " $* " != *" --help "* && -z ${FORKJOIN_WORK:-} &&
    ! ${1:-} =~ ^(doctor|grade|gradescope|handout|help|selftest|simulate|-h|--version)$ ]]
}

if saves_work "$@" || [[ " $* " == *" --get-nvcc "* && -z ${FORKJOIN_CUDA:-} ]]; then
  require_own_workspace
fi

if [[ -f $workspace/forkjoin && -d $workspace/exercises ]]; then
  warn_of_another_version
  export FORKJOIN_COURSE=${FORKJOIN_COURSE:-$workspace}
else
  export FORKJOIN_WORK=${FORKJOIN_WORK:-$workspace}
fi
# Compiled tests outlast the container.
export XDG_CACHE_HOME=${XDG_CACHE_HOME:-$workspace/.cache}
# So does NVIDIA's compiler, even for root.
export FORKJOIN_CUDA=${FORKJOIN_CUDA:-$XDG_CACHE_HOME/forkjoin-cuda}
has_network || export FORKJOIN_GET_NVCC=${FORKJOIN_GET_NVCC:-offline}
exec forkjoin "$@"
