// What 3.2.0 to 3.2.9 are built with. They have no go.mod, and the commits in their glide.lock are
// not all served as modules, so these are the nearest releases that work. grpc and the Prometheus
// client cannot be raised: 3.2 calls functions that later ones dropped.

require (
	github.com/beorn7/perks v1.0.0
	github.com/boltdb/bolt v1.3.1
	github.com/cockroachdb/cmux v0.0.0-20170110192607-30d10be49292
	github.com/coreos/go-semver v0.2.0
	github.com/coreos/go-systemd v0.0.0-20180511133405-39ca1b05acc7
	github.com/coreos/pkg v0.0.0-20160727233714-3ac0863d7acf
	github.com/dgrijalva/jwt-go v3.2.0+incompatible
	github.com/dustin/go-humanize v0.0.0-20171111073723-bb3d318650d4
	github.com/ghodss/yaml v0.0.0
	github.com/gogo/protobuf v1.2.1
	github.com/golang/groupcache v0.0.0-20160516000752-02826c3e7903
	github.com/golang/protobuf v1.3.2
	github.com/google/btree v1.0.0
	github.com/grpc-ecosystem/go-grpc-prometheus v1.2.0
	github.com/grpc-ecosystem/grpc-gateway v1.2.2
	github.com/jonboulle/clockwork v0.1.0
	github.com/matttproud/golang_protobuf_extensions v1.0.1
	github.com/prometheus/client_golang v0.9.2
	github.com/prometheus/client_model v0.0.0-20180712105110-5c3871d89910
	github.com/prometheus/common v0.0.0-20181126121408-4724e9255275
	github.com/prometheus/procfs v0.0.0-20181204211112-1dc9a6cbc91a
	github.com/spf13/cobra v0.0.3
	github.com/spf13/pflag v1.0.1
	github.com/ugorji/go v0.0.0-20170620104852-5efa3251c7f7
	github.com/xiang90/probing v0.0.0-20190116061207-43a291ad63a2
	golang.org/x/crypto v0.0.0-20190308221718-c2843e01d9a2
	golang.org/x/net v0.0.0-20190813141303-74dc4d7220e7
	golang.org/x/sys v0.0.0-20190826190057-c7b8b68b1456
	golang.org/x/text v0.3.0
	golang.org/x/time v0.0.0-20180412165947-fbb02b2291d2
	google.golang.org/genproto v0.0.0-20180817151627-c66870c02cf8
	google.golang.org/grpc v1.3.0
	gopkg.in/yaml.v2 v2.2.2
)

replace github.com/ghodss/yaml => sigs.k8s.io/yaml v1.1.0
