# Three replicas on a PostgreSQL of your own. README.md has the first steps.
apiVersion: v1
kind: ConfigMap
metadata:
  name: pairgated
data:
  pairgated.toml: |
    version = 1
    database = "postgresql://pairgate@postgres/pairgate?sslmode=verify-full"

    [wrapping]
    key_file = "/run/secrets/pairgate/wrapping.key"

    [tls]
    # Every name that callers dial.
    names = ["pairgate", "pairgate.default.svc", "pairgate-replicas", "pairgate-replicas.default.svc"]

    [limits]
    # What clients can make it hold. Keep it below the container's request.
    memory_mib = 768

    [proxy]
    # The Services below keep each caller's address. For a load balancer that does not, turn on its
    # PROXY protocol, and list its addresses here.
    addresses = []
---
# A StatefulSet, so that each replica keeps its audit log and its state folder, and admin.toml is
# written in pairgated-0.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: pairgated
spec:
  replicas: 3
  serviceName: pairgate-replicas
  selector:
    matchLabels: &labels {app.kubernetes.io/name: pairgated}
  template:
    metadata:
      labels: *labels
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "9464"}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        # Otherwise each start opens the private keys to the group, and the server refuses them.
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector: {matchLabels: *labels}
      containers:
        - name: pairgated
          image: pairgate:0.1.0
          # By default it would count the node's cores, and not this container's.
          args: [--config=/etc/pairgate/pairgated.toml, --threads=2]
          resources:
            requests: {cpu: "2", memory: 1Gi}
            limits: {memory: 2Gi}
          env:
            - name: PGPASSWORD
              valueFrom: {secretKeyRef: {name: pairgated, key: database-password}}
            - {name: PGSSLROOTCERT, value: /run/secrets/pairgate/database-ca.pem}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: metrics, containerPort: 9464}
          # The kubelet's own gRPC probe speaks plaintext, which this port refuses.
          startupProbe:
            exec: &listens
              command: [grpc-health-probe, "-addr=127.0.0.1:50051", -tls, -tls-no-verify, -service=pairgate.v1.InfoService]
            periodSeconds: 2
            timeoutSeconds: 3
            failureThreshold: 60
          # It ignores the database, since a restart would not bring that back.
          livenessProbe:
            exec: *listens
            periodSeconds: 10
            timeoutSeconds: 3
            failureThreshold: 6
          readinessProbe:
            exec:
              command: [grpc-health-probe, "-addr=127.0.0.1:50051", -tls, -tls-no-verify, -service=pairgate.Replica]
            periodSeconds: 5
            timeoutSeconds: 3
            failureThreshold: 2
          lifecycle:
            # The Services drop the pod meanwhile.
            preStop: {exec: {command: [sleep, "5"]}}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: data, mountPath: /var/lib/pairgate}
            - {name: state, mountPath: /var/lib/pairgate-state}
            - {name: settings, mountPath: /etc/pairgate, readOnly: true}
            - {name: secrets, mountPath: /run/secrets/pairgate, readOnly: true}
      volumes:
        - name: settings
          configMap: {name: pairgated}
        - name: secrets
          secret:
            secretName: pairgated
            defaultMode: 288 # 0440
            items:
              - {key: wrapping.key, path: wrapping.key}
              - {key: database-ca.pem, path: database-ca.pem}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 5Gi}}
    # Apart, so that a snapshot of the data has neither the administrator's credential nor the marks
    # by which a database that has gone back is noticed.
    - metadata: {name: state}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 1Gi}}
---
# One address, which spreads connections.
apiVersion: v1
kind: Service
metadata:
  name: pairgate
spec:
  selector: {app.kubernetes.io/name: pairgated}
  ports: [{name: grpc, port: 50051, targetPort: grpc, appProtocol: tcp}]
---
# Every ready replica's address, for clients that spread their calls themselves.
apiVersion: v1
kind: Service
metadata:
  name: pairgate-replicas
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: pairgated}
  ports: [{name: grpc, port: 50051, targetPort: grpc, appProtocol: tcp}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: pairgated
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: pairgated}
