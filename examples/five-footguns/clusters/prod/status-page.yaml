apiVersion: apps/v1
kind: Deployment
metadata:
  name: status-page
  namespace: default
spec:
  selector:
    matchLabels:
      app: status-page
  template:
    metadata:
      labels:
        app: status-page
    spec:
      containers:
        - name: status-page
          image: registry.example.com/status-page:0.9.2
