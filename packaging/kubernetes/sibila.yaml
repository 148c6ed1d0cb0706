# Three nodes. docs/install.md says how to make the secret that they need.
apiVersion: v1
kind: Service
metadata:
  name: sibila-nodes
spec:
  clusterIP: None
  # Nodes find each other by these names before they are ready.
  publishNotReadyAddresses: true
  selector: { app: sibila }
  ports:
    - { name: cql, port: 9042 }
---
# For clients, who learn of the other nodes from the first that they reach.
apiVersion: v1
kind: Service
metadata:
  name: sibila
spec:
  selector: { app: sibila }
  ports:
    - { name: cql, port: 9042 }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: sibila
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: sibila }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: sibila
spec:
  serviceName: sibila-nodes
  replicas: 3
  # OrderedReady forms a cluster too. But after all have stopped, the first is not ready until it finds another.
  podManagementPolicy: Parallel
  selector:
    matchLabels: { app: sibila }
  template:
    metadata:
      labels: { app: sibila }
    spec:
      # The variables for the service would pass for Sibila's settings.
      enableServiceLinks: false
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 120
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app: sibila }
      containers:
        - name: sibila
          image: sibila
          imagePullPolicy: IfNotPresent
          # The first node is its own seed, so it founds the cluster whether the others start with it or after it.
          args:
            - bash
            - -ec
            - |
              seeds=sibila-0.sibila-nodes
              [[ $POD_NAME == sibila-0 ]] || seeds+=,sibila-1.sibila-nodes,sibila-2.sibila-nodes
              exec sibila serve --seeds "$seeds" --advertise "$POD_IP"
          env:
            - { name: POD_NAME, valueFrom: { fieldRef: { fieldPath: metadata.name } } }
            - { name: POD_IP, valueFrom: { fieldRef: { fieldPath: status.podIP } } }
            - { name: POD_NAMESPACE, valueFrom: { fieldRef: { fieldPath: metadata.namespace } } }
            - { name: SIBILA_CLUSTER_NAME, value: "sibila in $(POD_NAMESPACE)" }
            # Not the volume itself, which may have lost+found.
            - { name: SIBILA_DATA, value: /var/lib/cassandra/data }
            - { name: SIBILA_LISTEN, value: 0.0.0.0 }
            - { name: SIBILA_NODE_CERT, value: /var/lib/secrets/node.pem }
            - { name: SIBILA_SUPERUSER_PASSWORD_FILE, value: /var/lib/secrets/password }
          ports:
            - { name: cql, containerPort: 9042 }
            - { name: admin, containerPort: 9180 }
          # A node that joins or upgrades is healthy all the while, however long that takes.
          livenessProbe:
            httpGet: { path: /health, port: admin }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /ready, port: admin }
            periodSeconds: 2
          resources:
            requests: { cpu: "1", memory: 2Gi }
            limits: { memory: 2Gi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: data, mountPath: /var/lib/cassandra }
            - { name: secrets, mountPath: /var/lib/secrets, readOnly: true }
      volumes:
        - name: secrets
          secret: { secretName: sibila, defaultMode: 288 } # 0440
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: { storage: 20Gi }
