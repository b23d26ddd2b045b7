#!/usr/bin/env bash
# Installs whatever cmake/packages.txt lists and this machine lacks.
# With --list, only prints the missing packages.
set -euo pipefail
shopt -s nullglob

prefixes=(/usr /usr/local ${CONDA_PREFIX:+"$CONDA_PREFIX"})
IFS=: read -ra more_prefixes <<<"${CMAKE_PREFIX_PATH:-}"
prefixes+=("${more_prefixes[@]}")
for tool in "$(command -v nvcc || true)" /usr/local/cuda/bin/nvcc "$(command -v ompi_info || true)"; do
  [[ -x $tool ]] && prefixes+=("$(dirname "$(readlink -f "$tool")")/..")
done

# A compiler from conda can use only what is in its own environment, where apt is no help.
conda_prefix=$(dirname "$(dirname "$(command -v "${CXX:-g++}" || true)")")
if [[ $conda_prefix == /* && -d $conda_prefix/conda-meta ]]; then
  prefixes=("$conda_prefix")
else
  conda_prefix=
fi

is_present() {
  local kind=$1 name=$2 prefix file
  case $kind in
    compiler) command -v "${CXX:-g++}" >/dev/null && return ;;
    command) command -v "$name" >/dev/null && return ;;
    *)
      for prefix in "${prefixes[@]}"; do
        for file in "$prefix"/{include,include/cccl,lib,lib64,lib/*-linux-gnu,lib/llvm-*/lib,lib/*/openmpi/lib}/"$name"; do
          [[ -e $file || -e $file.bak ]] && return # conda-forge has libarcher.so.bak.
        done
      done
      ;;
  esac
  return 1
}

find_missing() {
  missing=()
  cannot_build=false
  local package need kind name
  while read -r package need kind name; do
    if [[ $package != \#* ]] && ! is_present "$kind" "$name"; then
      missing+=("$package")
      [[ $need == optional ]] || cannot_build=true
    fi
  done <"$(dirname "$0")/packages.txt"
}

install_with() {
  # A stale source can fail the update and still leave the packages within reach.
  "$@" apt-get update -o Acquire::Retries=0 || true
  local package install=("$@" env DEBIAN_FRONTEND=noninteractive apt-get install --yes
    --no-install-recommends -o DPkg::Lock::Timeout=120)
  "${install[@]}" "${missing[@]}" && return
  # One package that this system does not offer must not hold back the others.
  for package in "${missing[@]}"; do
    "${install[@]}" "$package" || true
  done
}

user_agrees() {
  local answer
  read -rp "Install them now with sudo? [Y/n] " answer && [[ $answer =~ ^([Yy].*)?$ ]]
}

find_missing
if [[ ${1:-} == --list ]]; then
  echo "${missing[*]}"
  exit
fi
((${#missing[@]} > 0)) || exit 0

echo "Forkjoin needs these packages: ${missing[*]}"
if [[ -n $conda_prefix ]]; then
  echo "Those are Debian's names. To add them to this conda environment, run:"
  echo "  conda env update --prefix $conda_prefix --file $(readlink -f "$(dirname "$0")/../environment.yml")"
elif command -v apt-get >/dev/null; then
  if ((EUID == 0)); then
    install_with </dev/null
  elif [[ -t 0 ]] && command -v sudo >/dev/null && user_agrees; then
    install_with sudo
  fi
  hash -r
  find_missing
  ((${#missing[@]} > 0)) || exit 0
  sudo=$( ((EUID == 0)) || echo "sudo ")
  echo "To install them, run:"
  echo "  ${sudo}apt-get update && ${sudo}apt-get install --no-install-recommends ${missing[*]}"
else
  echo "Those are Debian's names. Install the same with your system's package manager."
fi
if $cannot_build; then
  exit 1
fi
echo "They are optional, so set-up goes on. ./forkjoin doctor says what is off without them."
