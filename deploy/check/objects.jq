# Questions about rendered Kubernetes objects. Unless it says otherwise, each takes all of them.

# Each workload's pod template, with the workload's name, and volumes for its claim templates.
def pods:
  .[] | .metadata.name as $name | .spec | (.jobTemplate.spec // .) | select(.template)
  | [.volumeClaimTemplates[]?.metadata.name
     | {name: ., claimed: true, persistentVolumeClaim: {claimName: "\(.)-\($name)-0"}}] as $claimed
  | .template | .metadata.name = $name | .spec.volumes += $claimed;

def object($kind; $name):
  first(.[] | select(.kind == $kind and .metadata.name == $name)) // error("no \($kind) \($name)");

def namespace: .[] | select(.kind == "Namespace").metadata.name;

# Whether a label selector picks these labels.
def selects($labels):
  all(.matchLabels // {} | to_entries[]; $labels[.key] == .value)
  and all(.matchExpressions[]?;
    if .operator == "In" then .key as $key | any(.values[]; . == $labels[$key])
    else error("unknown operator \(.operator)") end);

def targets_exist:
  [((.[].spec.scaleTargetRef | values) as $target | object($target.kind; $target.name)),
   ((.[] | select(.kind == "PodDisruptionBudget").spec.selector) as $selector
    | [pods.metadata.labels as $labels | $selector | selects($labels)] | any)]
  | all;

# Of a container: the number of a port that may be given by name.
def port($port):
  first(.ports[]? | select($port == (.name, .containerPort)).containerPort)
  // error("no port \($port)");

# A party is {labels, namespace}: the labels of its pod and of its namespace, or null for ours.
def names($party):
  (if .namespaceSelector then .namespaceSelector | selects($party.namespace // {})
   else $party.namespace == null end)
  and (.podSelector // {} | selects($party.labels));

# Whether the NetworkPolicies let $own take ("Ingress") or make ("Egress") a TCP connection.
def admits($type; $own; $other; $port):
  [.[] | select(.kind == "NetworkPolicy" and $own.namespace == null).spec
   | select(any(.policyTypes[]; . == $type) and (.podSelector | selects($own.labels)))]
  | length == 0 or any(.[][$type | ascii_downcase][]?;
      (.from // .to | . == null or any(.[]; names($other)))
      and (.ports | . == null or any(.[]; .port == $port and .protocol != "UDP")));

# Every connection that the policies allow to a port of our pods, or from them to the outside.
def connections:
  . as $objects
  | [pods | {name: .metadata.name, labels: .metadata.labels, ports: [.spec.containers[].ports[]?]}]
  + [{name: "clients", namespace: {"bocage/clients": "true"}},
     {name: "monitoring", namespace: {"bocage/monitoring": "true"}},
     {name: "outside", namespace: {}, ports: [{containerPort: (443, 7411)}]},
     {name: "neighbour"}]
  | .[] as $from | .[] as $to | $to.ports[]?.containerPort as $port
  | select(($from.labels or $to.labels) and ($objects
      | admits("Egress"; $from; $to; $port) and admits("Ingress"; $to; $from; $port)))
  | "\($from.name) -> \($to.name):\($port)";

# The names by which a pod is found. Nothing maps ports here, so a Service must not either.
def host_names($pod):
  .[] | select(.kind == "Service")
  | select({matchLabels: .spec.selector} | selects($pod.metadata.labels))
  | if all(.spec.ports[]; .targetPort as $to | .port == ($pod.spec.containers[0] | port($to)))
    then .metadata | .name, "\(.name).\(.namespace)" + ("", ".svc", ".svc.cluster.local")
    else error("\(.metadata.name) maps a port") end;

# The files of a projected volume, as {path, base64}.
def secret_files($volume):
  $volume.projected.sources[].secret as $source | object("Secret"; $source.name).data
  | ($source.items // [keys[] | {key: ., path: .}])[] as $item
  | {path: $item.path, base64: (.[$item.key] // error("no key \($item.key)") | gsub("\\s"; ""))};

def quantity:
  tostring | capture("^(?<number>[0-9.]+)(?<unit>.*)$")
  | (.number | tonumber) * {"": 1, m: 0.001, Mi: 1048576, Gi: 1073741824}[.unit];

# Of a pod: its container, as containers.sh takes it. $folders has each volume's folder.
def container($folders):
  .spec.securityContext as $pod | .spec.containers[0]
  | ([.env[]? | {(.name): .value}] | add // {}) as $env
  | {
      entrypoint: .command,
      args: [.args[]? | gsub("\\$\\((?<name>\\w+)\\)"; $env[.name] // "$(\(.name))")],
      env: $env,
      user: {uid: $pod.runAsUser, gid: $pod.runAsGroup, additionalGids: [$pod.fsGroup]},
      read_only: .securityContext.readOnlyRootFilesystem,
      cores: (.resources.limits.cpu | quantity),
      bytes: (.resources.limits.memory | quantity),
      mounts: [.volumeMounts[] | {from: $folders[.name], to: .mountPath, read_only: .readOnly}]
    };
