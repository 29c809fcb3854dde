// A small file in the form that openapi-gen writes, to try `fieldguide --schema` on. Its fields
// follow those of Pinniped's OIDCClientSecretRequest; the words are our own.
package openapi

import (
	v1alpha1 "fieldguide.example/apis/clientsecret/v1alpha1"
	v1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	common "k8s.io/kube-openapi/pkg/common"
	spec "k8s.io/kube-openapi/pkg/validation/spec"
)

func GetOpenAPIDefinitions(ref common.ReferenceCallback) map[string]common.OpenAPIDefinition {
	return map[string]common.OpenAPIDefinition{
		v1alpha1.SecretRequest{}.OpenAPIModelName():                       schema_SecretRequest(ref),
		"fieldguide.example/apis/clientsecret/v1alpha1.SecretRequestSpec": schema_SecretRequestSpec(ref),
		v1alpha1.SecretRequestStatus{}.OpenAPIModelName():                 schema_SecretRequestStatus(ref),
		v1.Time{}.OpenAPIModelName():                                      schema_Time(ref),
	}
}

func schema_SecretRequest(ref common.ReferenceCallback) common.OpenAPIDefinition {
	return common.OpenAPIDefinition{
		Schema: spec.Schema{
			SchemaProps: spec.SchemaProps{
				Description: "A SecretRequest asks for a client's secrets to be renewed or withdrawn.",
				Type:        []string{"object"},
				Properties: map[string]spec.Schema{
					"apiVersion": {SchemaProps: spec.SchemaProps{Type: []string{"string"}, Format: ""}},
					"kind":       {SchemaProps: spec.SchemaProps{Type: []string{"string"}, Format: ""}},
					"metadata":   {SchemaProps: spec.SchemaProps{Type: []string{"object"}}},
					"spec": {
						SchemaProps: spec.SchemaProps{
							Default: map[string]interface{}{},
							Ref:     ref(v1alpha1.SecretRequestSpec{}.OpenAPIModelName()),
						},
					},
					"status": {
						SchemaProps: spec.SchemaProps{
							Ref: ref("fieldguide.example/apis/clientsecret/v1alpha1.SecretRequestStatus"),
						},
					},
				},
				Required: []string{"spec"},
			},
		},
		Dependencies: []string{
			v1alpha1.SecretRequestSpec{}.OpenAPIModelName(), v1alpha1.SecretRequestStatus{}.OpenAPIModelName()},
	}
}

func schema_SecretRequestSpec(ref common.ReferenceCallback) common.OpenAPIDefinition {
	return common.OpenAPIDefinition{
		Schema: spec.Schema{
			SchemaProps: spec.SchemaProps{
				Type: []string{"object"},
				Properties: map[string]spec.Schema{
					"generateNewSecret": {
						SchemaProps: spec.SchemaProps{
							Description: "Makes one more secret.\n\nIt is shown once, in \"status\".",
							Default:     false,
							Type:        []string{"boolean"},
						},
					},
					"revokeOldSecrets": {
						SchemaProps: spec.SchemaProps{
							Description: "Withdraws all secrets but the newest.",
							Type:        []string{"boolean"},
						},
					},
					"strength": {
						SchemaProps: spec.SchemaProps{
							Default: "Normal",
							Type:    []string{"string"},
							Enum:    []interface{}{"High", "Normal"},
						},
					},
					"audiences": {
						VendorExtensible: spec.VendorExtensible{
							Extensions: spec.Extensions{
								"x-kubernetes-list-type": "set",
							},
						},
						SchemaProps: spec.SchemaProps{
							Type:     []string{"array"},
							MaxItems: ptr.To[int64](8),
							Items: &spec.SchemaOrArray{
								Schema: &spec.Schema{SchemaProps: spec.SchemaProps{Type: []string{"string"}}},
							},
						},
					},
				},
			},
		},
	}
}

func schema_SecretRequestStatus(ref common.ReferenceCallback) common.OpenAPIDefinition {
	return common.OpenAPIDefinition{
		Schema: spec.Schema{
			SchemaProps: spec.SchemaProps{
				Type: []string{"object"},
				Properties: map[string]spec.Schema{
					"generatedSecret":    {SchemaProps: spec.SchemaProps{Type: []string{"string"}}},
					"totalClientSecrets": {SchemaProps: spec.SchemaProps{Type: []string{"integer"}, Format: "int32"}},
					"lastUsed": {
						SchemaProps: spec.SchemaProps{
							Type: []string{"object"},
							AdditionalProperties: &spec.SchemaOrBool{
								Allows: true,
								Schema: &spec.Schema{SchemaProps: spec.SchemaProps{Ref: ref(v1.Time{}.OpenAPIModelName())}},
							},
						},
					},
				},
			},
		},
	}
}

func schema_Time(ref common.ReferenceCallback) common.OpenAPIDefinition {
	return common.EmbedOpenAPIDefinitionIntoV2Extension(v1.Time{}.OpenAPIV3Definition(), common.OpenAPIDefinition{
		Schema: spec.Schema{
			SchemaProps: spec.SchemaProps{
				Description: "A moment, to the second.",
				Type:        v1.Time{}.OpenAPISchemaType(),
				Format:      v1.Time{}.OpenAPISchemaFormat(),
			},
		},
	})
}
