// Times structured-merge-diff on what `engines::twice` gives fieldguide, and prints milliseconds.
//
//	smd OPENAPI_V3 OBJECT
package main

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"k8s.io/kube-openapi/pkg/schemaconv"
	"k8s.io/kube-openapi/pkg/spec3"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
	"sigs.k8s.io/structured-merge-diff/v6/merge"
	"sigs.k8s.io/structured-merge-diff/v6/schema"
	"sigs.k8s.io/structured-merge-diff/v6/typed"
)

type oneVersion struct{}

func (oneVersion) Convert(it *typed.TypedValue, _ fieldpath.APIVersion) (*typed.TypedValue, error) {
	return it, nil
}

func (oneVersion) IsMissingVersionError(error) bool { return false }

func must[T any](it T, err error) T {
	if err != nil {
		panic(err)
	}
	return it
}

func read[T any](file string) (it T) {
	must(0, json.Unmarshal(must(os.ReadFile(file)), &it))
	return it
}

func main() {
	models := read[spec3.OpenAPI](os.Args[1]).Components.Schemas
	types := must(schemaconv.ToSchemaFromOpenAPI(models, false)).Types
	parser := typed.Parser{Schema: schema.Schema{Types: types}}
	object := read[map[string]any](os.Args[2])
	kind := parser.Type(fmt.Sprint("io.k8s.api.core.v1.", object["kind"]))
	updater := (&merge.UpdaterBuilder{Converter: oneVersion{}, ReturnInputOnNoop: true}).BuildUpdater()

	result := testing.Benchmark(func(b *testing.B) {
		for b.Loop() {
			live, managers := must(kind.FromUnstructured(map[string]any{})), fieldpath.ManagedFields{}
			for _, manager := range []string{"first", "second"} {
				var err error
				config := must(kind.FromUnstructured(object))
				live, managers, err = updater.Apply(live, config, "v1", managers, manager, false)
				must(0, err)
			}
		}
	})
	fmt.Println(float64(result.NsPerOp()) / 1e6)
}
