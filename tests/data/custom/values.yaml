# Schemas, with values that the server takes and refuses. A change is an old value and a new one.

# Patterns
- {schema: {type: string, pattern: '^\w{1,253}$'}, valid: [a_1], invalid: [a b, café]}
- {schema: {type: string, pattern: '^[\w-.]+$'}, valid: [a-b.c], invalid: [a/b]}
- {schema: {type: string, pattern: '^{.*}$'}, valid: ['{a}'], invalid: [a]}
- {schema: {type: string, pattern: '^a{,2}b{01}c{1$'}, valid: ['a{,2}b{01}c{1'], invalid: [abc]}
- {schema: {type: string, pattern: '^[^[]+$'}, valid: ['a]'], invalid: ['a[']}
- {schema: {type: string, pattern: '^[]a]+$'}, valid: ['a]'], invalid: [b]}
- {schema: {type: string, pattern: '^[^]a]$'}, valid: [b], invalid: [']']}
- {schema: {type: string, pattern: '^\Qa.*\E+\Q$'}, valid: [a.**$], invalid: [ab$, a.*]}
- {schema: {type: string, pattern: '^\<[a-z]+\>\_\ $'}, valid: ['<ab>_ '], invalid: [ab]}
- {schema: {type: string, pattern: '^[a-z&&0-9~~]+$'}, valid: [a&1~], invalid: [A]}
- {schema: {type: string, pattern: '^[+--a-]$'}, valid: [',', '-', a], invalid: ['.']}
- {schema: {type: string, pattern: '^\d\s\S\D\W$'}, valid: ['1 ééé'], invalid: ['٣ aa.', "1\u00a0aa.", "1\vaa."]}
- {schema: {type: string, pattern: '^[^\W\d][\D]$'}, valid: [aé], invalid: [1a, éa]}
- {schema: {type: string, pattern: '\ba\B'}, valid: [éab], invalid: [aé, bab]}
- {schema: {type: string, pattern: '^\pL{1,253}\p{Greek}\p{^L}\PN$'}, valid: [éα1a], invalid: [éa1a, éαaa]}
- {schema: {type: string, pattern: '^[[:alpha:]][[:^digit:]_]$'}, valid: [a.], invalid: [é., a1]}
- {schema: {type: string, pattern: '^\101\x42\x{43}\0?$'}, valid: [ABC], invalid: [abc]}
- {schema: {type: string, pattern: '^(?i)a(?-i:b)(?P<n>c)(?<n2>d|)$'}, valid: [AbC], invalid: [ABc]}
- {schema: {type: string, pattern: '^a.b$'}, valid: [a-b], invalid: ["a\nb", "a-b\n"]}
- {schema: {type: string, pattern: '(?ms)^a.b$'}, valid: ["x\na\nb\n"], invalid: [ab]}
- {schema: {type: string, pattern: '\Aa+? #\z'}, valid: ['aa #'], invalid: [a]}

# Numbers
- {schema: {type: integer, format: int32}, valid: [2147483648], invalid: [1.5]}
- {schema: {type: integer, multipleOf: 1073741824}, valid: [0, -1073741824], invalid: [1, 1073741825]}
- {schema: {type: number, multipleOf: 0.1}, valid: [0.3, 0.7, -0.3, 1.1], invalid: [0.35, 1.0e-12]}
- {schema: {type: integer, minimum: -2.5, maximum: 2, exclusiveMaximum: true}, valid: [-2, 1], invalid: [-3, 2]}
- {schema: {type: number, enum: [1, 2.5]}, valid: [1, 2.5], invalid: [2]}
- schema: {x-kubernetes-int-or-string: true, anyOf: [{type: integer}, {type: string}], pattern: ^a$, maximum: 3}
  valid: [3, a]
  invalid: [4, b, 1.5, true]
- {schema: {type: string, minLength: 2, maxLength: 2}, valid: [éé], invalid: [é, abc]}

# Choices
- {schema: {type: string, oneOf: [{format: ipv4}, {format: hostname}]}, valid: [1.2.3.4, a.example], invalid: [a b]}
- {schema: {type: string, oneOf: [{format: unheard-of}, {format: ipv4}]}, valid: [a], invalid: [1.2.3.4]}
- {schema: {type: string, not: {format: uri}}, valid: [plain words], invalid: [/a]}
- {schema: {type: string, not: {enum: [a]}, allOf: [{minLength: 1}, {pattern: ^.$}]}, valid: [b], invalid: [a, '', bb]}
- schema:
    type: object
    properties: {a: {type: string, default: x}, b: {type: string}}
    oneOf: [{required: [a]}, {required: [b]}]
  valid: [{}, {a: z}]
  invalid: [{b: z}]
- schema:
    type: object
    properties: {a: {type: array, items: {type: integer}}, b: {type: string}}
    anyOf: [{required: [a], properties: {a: {items: {minimum: 1}}}}, {required: [b]}]
  valid: [{a: [1]}, {a: [0], b: z}]
  invalid: [{}, {a: [1, 0]}]

# Unknown fields, nulls and embedded objects
- {schema: {type: object}, valid: [{}], invalid: [{a: 1}]}
- schema: {type: array, x-kubernetes-preserve-unknown-fields: true, items: {type: object, properties: {a: {type: string}}}}
  valid: [[{z: 1}]]
  invalid: [[{a: 1}]]
- {schema: {type: string, nullable: true, enum: [a]}, invalid: [null]}
- {schema: {type: string, nullable: true, x-kubernetes-validations: [{rule: 'false'}]}, valid: [null], invalid: [a]}
- schema: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
  valid:
    - {apiVersion: v1, kind: Pod}
    - {apiVersion: A_b/V, kind: my-Kind, metadata: {name: 'A b', generateName: A_, finalizers: [plain]}}
  invalid:
    - {kind: Pod}
    - {apiVersion: '', kind: Pod}
    - {apiVersion: a/b/c, kind: Pod}
    - {apiVersion: v1, kind: my_kind}
    - {apiVersion: v1, kind: Pod, metadata: {name: a/b}}
    - {apiVersion: v1, kind: Pod, metadata: {generateName: a/}}
    - {apiVersion: v1, kind: Pod, metadata: {namespace: A}}
    - {apiVersion: v1, kind: Pod, metadata: {labels: {a: b c}}}
    - {apiVersion: v1, kind: Pod, metadata: {annotations: {a b: c}}}
    - {apiVersion: v1, kind: Pod, metadata: {finalizers: [a b]}}
    - {apiVersion: v1, kind: Pod, metadata: {ownerReferences: [{uid: a}]}}
- schema:
    type: object
    x-kubernetes-embedded-resource: true
    properties:
      metadata:
        type: object
        properties: {name: {type: string, maxLength: 3, x-kubernetes-validations: [{rule: self != 'bad'}]}}
  valid: [{apiVersion: v1, kind: A, metadata: {name: abc}}]
  invalid: [{apiVersion: v1, kind: A, metadata: {name: abcd}}, {apiVersion: v1, kind: A, metadata: {name: bad}}]

# What is as it was passes
- schema: {type: object, required: [c], properties: {a: {type: string, maxLength: 1}, b: {type: integer}, c: {type: integer}}}
  valid-changes: [[{a: long, c: 1}, {a: long, c: 2}], [{b: 1}, {b: 1}]]
  invalid-changes: [[{a: long, c: 1}, {a: longer, c: 1}], [{b: 1}, {b: 2}]]
- schema: {type: array, items: {type: integer, maximum: 9, x-kubernetes-validations: [{rule: self > 0}]}}
  valid-changes: [[[0, 10], [0, 10]]]
  invalid-changes: [[[0], [0, 1]], [[10], [10, 1]]]
- schema:
    type: array
    maxItems: 2
    x-kubernetes-list-type: map
    x-kubernetes-list-map-keys: [k]
    items:
      type: object
      required: [k]
      properties: {k: {type: integer}, v: {type: integer, x-kubernetes-validations: [{rule: self > 0}, {rule: self >= oldSelf}]}}
  valid-changes:
    - [[{k: 1, v: 0}], [{k: 2, v: 1}, {k: 1, v: 0}]]
    - [[{k: 1, v: 5}], [{k: 2, v: 1}]]
    - [[{k: 1}, {k: 2}, {k: 3}], [{k: 3}, {k: 2}, {k: 1}]]
  invalid-changes:
    - [[{k: 1, v: 5}], [{k: 2, v: 9}, {k: 1, v: 4}]]
    - [[{k: 1, v: 0}], [{k: 2, v: 0}]]

# Transition rules
- schema: {type: integer, x-kubernetes-validations: [{rule: self > oldSelf}]}
  valid: [1]
  valid-changes: [[1, 2]]
  invalid-changes: [[1, 1]]
- schema: {type: integer, x-kubernetes-validations: [{rule: 'self >= oldSelf.orValue(5)', optionalOldSelf: true}]}
  valid: [5]
  invalid: [4]
  valid-changes: [[1, 2]]
  invalid-changes: [[9, 8]]
- schema: {type: array, maxItems: 9, x-kubernetes-list-type: set, items: {type: integer}, x-kubernetes-validations: [{rule: self == oldSelf}]}
  valid-changes: [[[1, 2], [2, 1]]]
  invalid-changes: [[[1, 2], [1, 3]]]
- schema: {type: object, maxProperties: 9, additionalProperties: {type: integer, x-kubernetes-validations: [{rule: self == oldSelf}]}}
  valid-changes: [[{a: 1}, {b: 2}]]
  invalid-changes: [[{a: 1}, {a: 2}]]
- schema: {type: object, properties: {a: {type: integer}, b: {type: integer}}, x-kubernetes-validations: [{rule: self.a > 0}]}
  invalid: [{}]
  invalid-changes: [[{b: 1}, {b: 1}]]
