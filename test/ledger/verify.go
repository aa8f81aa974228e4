// Checks a ledger's seals with Go's own sumdb packages, and prints the size and root of each.
// Usage: verify LEDGER PUBLIC_KEY.pem
package main

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	block, _ := pem.Decode(must(os.ReadFile(os.Args[2])))
	key := must(x509.ParsePKIXPublicKey(block.Bytes)).(ed25519.PublicKey)

	var stored []tlog.Hash
	hashes := tlog.HashReaderFunc(func(indexes []int64) (found []tlog.Hash, _ error) {
		for _, index := range indexes {
			found = append(found, stored[index])
		}
		return found, nil
	})

	var size int64
	for _, path := range must(filepath.Glob(filepath.Join(os.Args[1], "records", "*.jsonl"))) {
		lines := strings.Split(strings.TrimSuffix(string(must(os.ReadFile(path))), "\n"), "\n")
		for _, line := range lines[:len(lines)-1] {
			stored = append(stored, must(tlog.StoredHashes(size, []byte(line), hashes))...)
			size++
		}

		var seal struct{ Checkpoint string }
		if err := json.Unmarshal([]byte(lines[len(lines)-1]), &seal); err != nil {
			log.Fatal(err)
		}
		origin, _, _ := strings.Cut(seal.Checkpoint, "\n")
		verifier := must(note.NewVerifier(must(note.NewEd25519VerifierKey(origin, key))))
		signed := must(note.Open([]byte(seal.Checkpoint), note.VerifierList(verifier)))
		root := must(tlog.TreeHash(size, hashes))
		if signed.Text != fmt.Sprintf("%s\n%d\n%s\n", origin, size, root) {
			log.Fatalf("%s: the seal does not match the records", path)
		}
		fmt.Println(size, root)
	}
}
