/** Templates, and what Go 1.26 with Sprig 3.3 makes of them. */

export const DATA = {
  name: 'web',
  empty: '',
  disk: 40,
  bytes: 8589934592,
  ratio: 0.5,
  on: true,
  off: false,
  nothing: null,
  version: 'v1.34.3+vendor.1',
  zones: ['b', 'a'],
  labels: { tier: 'gold', 'example.com/team': 'a&b' },
  roles: [{ memory: 4096 }, { memory: 8192, gpu: true }],
  manifest: 'env:\n- name: address\n  value: 0.0.0.0\n',
};

export const RENDERED: [template: string, text: string][] = [
  ['no action', 'no action'],
  ['{{ .name }}-{{.disk}} {{ .on }} {{ .ratio }}', 'web-40 true 0.5'],
  [
    '{{ .bytes }} {{ int64 .bytes }} {{ 1e6 }} {{ 0.00001 }} {{ 0644 }}',
    '8.589934592e+09 8589934592 1e+06 1e-05 420',
  ],
  ['{{ .missing }} {{ .missing.deeper }} {{ .nothing }}', '<no value> <no value> <no value>'],
  ['{{ .constructor }} {{ .labels.__proto__ }}', '<no value> <no value>'],
  ['{{ .zones }} {{ .roles }}', '[b a] [map[memory:4096] map[gpu:true memory:8192]]'],
  ['a \n {{- /* why }} */ -}} \n b {{-3}}', 'ab -3'],
  ['{{ "a}}\\t\\u00e9" }} {{ `\\d"` }}', 'a}}\té \\d"'],
  ['{{ if .empty }}a{{ else if .zones }}b{{ else }}c{{ end }}', 'b'],
  ['{{ with .missing }}a{{ else with .labels }}{{ .tier }} {{ $.name }}{{ end }}', 'gold web'],
  ['{{ range $key, $value := .labels }}{{ $key }}={{ $value }},{{ end }}', 'example.com/team=a&b,tier=gold,'],
  ['{{ range .missing }}a{{ else }}none{{ end }}', 'none'],
  [
    '{{ range 5 }}{{ if eq . 1 }}{{ continue }}{{ end }}{{ if eq . 3 }}{{ break }}{{ end }}{{ . }}{{ end }}',
    '02',
  ],
  ['{{ $sum := 0 }}{{ range .roles }}{{ $sum = add $sum .memory }}{{ end }}{{ $sum }}', '12288'],
  ['{{ $a := 1 }}{{ if true }}{{ $a := 2 }}{{ end }}{{ $a }}', '1'],
  ['{{ define "size" }}{{ .memory }}Mi{{ end }}{{ template "size" first .roles }}', '4096Mi'],
  [
    '{{ (index .roles 1).memory }} {{ index .labels "example.com/team" }} {{ len .zones }} {{ len "é" }}',
    '8192 a&b 2 2',
  ],
  [
    '{{ and .off (fail "no") }} {{ or .empty .name }} {{ not .missing }} {{ .name | and .on }}',
    'false web true web',
  ],
  [
    '{{ ne .missing "" }} {{ eq .name "db" "web" }} {{ gt (int .disk) 39 }} {{ le .ratio 0.4 }}',
    'true true true false',
  ],
  ['{{ .empty | default "a" }} {{ .off | default true }} {{ coalesce .missing 0 .name }}', 'a true web'],
  [
    '{{ ternary 1 2 .off }} {{ empty .zones }} {{ kindIs "string" .name }} {{ all .on .off }}',
    '2 false true false',
  ],
  [
    '{{ mul .disk 3 }} {{ div .disk -7 }} {{ mod .disk 7 }} {{ max .ratio "12" }} {{ int "8Gi" }}',
    '120 -5 5 12 0',
  ],
  ['{{ ceil .ratio }} {{ atoi "007" }} {{ until 3 }} {{ mul 4294967296 4294967296 }}', '1 7 [0 1 2] 0'],
  ['{{ .version | replace "+" "_" | trimPrefix "v" | upper }}', '1.34.3_VENDOR.1'],
  [
    '{{ replace "e" "$&" .name }} {{ trunc -2 .name }} {{ substr 1 9 .name }} {{ trimAll "wb" .name }}',
    'w$&b eb eb e',
  ],
  [
    '{{ quote .disk .missing "a\\n\\x01" }} {{ squote .name }} {{ cat .name .on }}',
    '"40" "a\\n\\x01" \'web\' web true',
  ],
  ['{{ "a\\nb" | nindent 2 }}', '\n  a\n  b'],
  [
    '{{ .zones | sortAlpha | join "," }} {{ (split "." .version)._1 }} {{ splitList "+" .version | last }}',
    'a,b 34 vendor.1',
  ],
  ['{{ printf "%s-%03d %q %.1f %v%%" .name 7 .name .ratio .disk }}', 'web-007 "web" 0.5 40%'],
  ['{{ printf "%d %s" .disk .missing }} {{ print 1 2 "a" 3 }}', '%!d(float64=40) %!s(<nil>) 1 2a3'],
  ['{{ toJson .labels }} {{ toJson .missing }}', '{"example.com/team":"a\\u0026b","tier":"gold"} null'],
  ['{{ (fromJson "{\\"a\\":[1]}").a }} {{ b64enc "é" }} {{ b64dec "d2Vi" }}', '[1] w6k= web'],
  ['{{ sha256sum .name | trunc 8 }}', '4b5e57f6'],
  [
    '{{ concat .zones (list "a" "") | uniq | compact }} {{ has "a" .zones }} {{ without .zones "a" }}',
    '[b a] true [b]',
  ],
  [
    '{{ $d := dict "a" 1 }}{{ $_ := set $d "b" 2 }}{{ omit $d "a" }} {{ keys $d | sortAlpha }}',
    'map[b:2] [a b]',
  ],
  [
    '{{ hasKey .labels "tier" }} {{ hasKey .missing "a" }} {{ dig "labels" "size" "small" . }}',
    'true false small',
  ],
  [
    '{{ regexReplaceAll "(name: address\\n +value:).*" .manifest (printf "$1 %s" "10.0.0.1") }}',
    'env:\n- name: address\n  value: 10.0.0.1\n',
  ],
  [
    '{{ regexReplaceAll "(?P<first>w)(e)" .name "${first}$2x$$" }} {{ regexReplaceAll "e*" .name "-" }}',
    'w$b -w-b-',
  ],
  ['{{ regexMatch "^v1\\\\.3" .version }} {{ regexFind "[0-9]{2}" .version }}', 'true 34'],
  ['{{ regexMatch "^(a+)+$" (print (repeat 5000 "a") "!") }}', 'false'],
  [
    '{{ semverCompare ">= v1.24, < 1.35" .version }} {{ semverCompare "> 1.34 || ~1.33" .version }}',
    'true false',
  ],
  [
    '{{ semverCompare ">= 1.24" "v1.35.0-rc.1" }} {{ semverCompare ">= v1.35-0" "v1.35.0-rc.1" }}',
    'false true',
  ],
  [
    '{{ semverCompare "1.30 - 1.34" .version }} {{ semverCompare "!= 1.34.x" .version }} {{ (semver .version).Minor }}',
    'true false 34',
  ],
];

/** Go stops with an error. */
export const FAILING: [template: string, problem: string][] = [
  ['{{ eq .disk 40 }}', 'eq cannot compare float64 with int'],
  ['{{ lt .missing 1 }}', 'lt cannot compare invalid with int'],
  ['{{ .missing | upper }}', 'upper needs a value of type string, and gets none'],
  ['{{ indent .disk "a" }}', 'indent needs a value of type int, and gets float64'],
  ['{{ index .roles 2 }}', 'index finds no item 2 in a list of 2'],
  ['{{ .name.first }}', '.first is read from a value that is not an object'],
  ['{{ .nothing.first }}', '.first is read from a value that is not an object'],
  ['{{ range .disk }}{{ end }}', 'range cannot go through a value of type float64'],
  ['{{ div .disk .missing }}', 'div divides by zero'],
  ['{{ not }}', 'not gets the wrong number of arguments'],
  ['{{ fail "Set a zone." }}', 'fail is called with "Set a zone."'],
];
