# A made-up custom resource, for the sample stories and as a first file to give to --schema.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: trails.fieldguide.example
spec:
  group: fieldguide.example
  scope: Namespaced
  names: {kind: Trail, plural: trails, singular: trail, shortNames: [tr]}
  versions:
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        description: A Trail is a marked route through a nature reserve.
        type: object
        properties:
          spec:
            description: The route as its wardens want it.
            type: object
            x-kubernetes-validations:
            - rule: self.grade != 'steep' || !has(self.seasons) || !('winter' in self.seasons)
              message: a steep trail is closed in winter
              fieldPath: .grade
            properties:
              grade:
                description: |-
                  How hard the walk is. Signposts take their colour
                  from it:

                  - easy: level ground, fit for a pushchair
                  - steep: loose stone, and hands are needed here and there
                type: string
                enum: [easy, moderate, steep]
                default: moderate
              code:
                description: The mark that is painted on trees, such as `AB7`.
                type: string
                pattern: ^[A-Z]{2}[0-9]$
                x-kubernetes-validations:
                - {rule: self == oldSelf, message: the code cannot be repainted}
              stops:
                description: |-
                  The places at which walkers rest. Each warden
                  looks after their own:

                      stops:
                      - name: heronry
                        minutes: 20
                type: array
                maxItems: 12
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items:
                  type: object
                  required: [name]
                  properties:
                    name: {type: string, description: What the signpost calls it.}
                    minutes: {type: integer, minimum: 1, maximum: 90, default: 10}
              seasons:
                description: When the trail is open.
                type: array
                maxItems: 4
                x-kubernetes-list-type: set
                items: {type: string, enum: [spring, summer, autumn, winter]}
              notices:
                description: What is pinned up at the gate, from top to bottom.
                type: array
                items: {type: string}
          status:
            description: What the last patrol found.
            type: object
            properties:
              passable: {type: boolean}
  - name: v1beta1
    served: true
    storage: false
    deprecated: true
    schema:
      openAPIV3Schema:
        description: A Trail is a marked route through a nature reserve.
        type: object
        properties:
          spec:
            type: object
            properties:
              stops: {type: array, items: {type: string}}
