#!/usr/bin/env bash
# Runs the image's files under runc, each container with an address of its own on one bridge. It
# needs network and mount namespaces to itself. A container is described in JSON:
#
#   {entrypoint, args, env, user, read_only, cores, bytes, mounts: [{from, to, read_only}]}
#
# What is left out is as the image says, or unbounded. No container has a capability.
# shellcheck source=deploy/check/common.sh
source "$(dirname "$0")/common.sh"

state=$(mktemp -d -p "$work")
mount -t tmpfs tmpfs /run
ip link add bridge type bridge
ip address add 192.0.2.1/24 dev bridge
ip link set bridge up
ip link set lo up
echo "127.0.0.1 localhost" >"$state/hosts"
runc spec --bundle "$state"

# Control groups would outlive the namespaces.
clean_up() {
  local status=$? name
  for name in $(runc list --quiet); do runc delete --force "$name"; done
  ((status == 0)) || find "$state" -maxdepth 2 -name log -exec tail --verbose {} + >&2
}
trap clean_up EXIT

# A name keeps its address from one run to the next.
address_of() {
  if [[ ! -d $state/$1 ]]; then
    local number=$(($(ip netns list | wc -l) + 2))
    mkdir "$state/$1"
    echo "192.0.2.$number" >"$state/$1/address"
    ip netns add "$1"
    ip link add "veth$number" master bridge up type veth peer name eth0 netns "$1"
    ip -n "$1" address add "192.0.2.$number/24" dev eth0
    ip -n "$1" link set eth0 up
    ip -n "$1" link set lo up
  fi
  cat "$state/$1/address"
}

# publish NAME HOST... stands in for DNS.
publish() { echo "$(address_of "$1") ${*:2}" >>"$state/hosts"; }

# run NAME DESCRIPTION runs a container to its end.
run() {
  address_of "$1" >/dev/null
  jq --arg name "$1" --argjson c "$2" --arg root "$work/root" --arg hosts "$state/hosts" \
    --argjson image "$(<"$work/image.json")" '
    .root = {path: $root, readonly: $c.read_only}
    | .hostname = $name
    | .process += {
        terminal: false, capabilities: {}, rlimits: [], cwd: $image.WorkingDir,
        args: (($c.entrypoint // $image.Entrypoint) + $c.args),
        env: ($image.Env + ($c.env // {} | to_entries | map("\(.key)=\(.value)"))),
        user: ($c.user // ($image.User / ":" | map(tonumber) | {uid: .[0], gid: .[1]}))
      }
    | .mounts += [$c.mounts[], {from: $hosts, to: "/etc/hosts", read_only: true}
        | {source: .from, destination: .to,
           options: ["bind", if .read_only then "ro" else "rw" end]}]
    | (.linux.namespaces[] | select(.type == "network")).path = "/run/netns/\($name)"
    | .linux.cgroupsPath = "\($root / "/" | .[-2])-\($name)"
    | .linux.resources += {cpu: {period: 100000, quota: (($c.cores // empty) * 100000 // -1)},
        memory: {limit: ($c.bytes // -1)}}
  ' "$state/config.json" >"$state/$1/config.json"
  runc run --bundle "$state/$1" "$1"
}

# start NAME DESCRIPTION leaves it running.
declare -A runners
start() {
  address_of "$1" >/dev/null
  run "$@" </dev/null >"$state/$1/log" 2>&1 &
  runners[$1]=$!
}

# stop NAME SECONDS succeeds if SIGTERM ends it in that time, and with status 0.
stop() {
  local deadline=$((SECONDS + $2))
  runc kill "$1" TERM || return
  while kill -0 "${runners[$1]}" 2>/dev/null; do
    ((SECONDS < deadline)) || return 1
    sleep 0.1
  done
  wait "${runners[$1]}"
}

fetch() { curl --silent --show-error --fail --noproxy '*' --max-time 10 "$@"; }

# draw_photos DIR COUNT draws so many noisy pictures of each of three patterns.
draw_photos() {
  mkdir -p "$1"/{rows,columns,checks}
  awk -v folder="$1" -v count="$2" 'BEGIN {
    srand(count)
    split("rows columns checks", classes)
    for (class = 1; class <= 3; class++) for (number = 0; number < count; number++) {
      file = folder "/" classes[class] "/" number ".pgm"
      width = 5 + 3 * rand()
      print "P2 48 48 255" >file
      for (y = 0; y < 48; y++) for (x = 0; x < 48; x++) {
        band = (class != 2) * int(y / width) + (class != 1) * int(x / width)
        print int(40 + 150 * (band % 2) + 30 * rand()) >file
      }
      close(file)
    }
  }'
}

# all_right COMMAND... wants `classify --json` of nine such photos.
all_right() {
  "$@" | jq --slurp --exit-status 'length == 9 and all(.[]; .label == (.image / "/")[-2])'
}
