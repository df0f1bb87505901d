package main

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"

	"github.com/BurntSushi/toml"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
)

// connect takes a profile with a certificate, as `pairgate caller credential --out` writes it.
func connect(file string) (*grpc.ClientConn, error) {
	var profile struct {
		Server      string `toml:"server"`
		ServerName  string `toml:"server_name"`
		CA          string `toml:"ca"`
		Certificate string `toml:"certificate"`
		PrivateKey  string `toml:"private_key"`
	}
	if _, err := toml.DecodeFile(file, &profile); err != nil {
		return nil, err
	}
	identity, err := tls.X509KeyPair([]byte(profile.Certificate), []byte(profile.PrivateKey))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	config := &tls.Config{ServerName: profile.ServerName, Certificates: []tls.Certificate{identity}}
	if profile.CA != "" {
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM([]byte(profile.CA)) {
			return nil, fmt.Errorf("%s: ca holds no certificate", file)
		}
	}
	return grpc.NewClient(profile.Server, grpc.WithTransportCredentials(credentials.NewTLS(config)))
}
