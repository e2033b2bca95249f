apiVersion: apps/v1
kind: Deployment
metadata:
  name: kiosk
  namespace: kiosk
spec:
  selector:
    matchLabels:
      app: kiosk
  template:
    metadata:
      labels:
        app: kiosk
    spec:
      containers:
        - name: kiosk
          image: registry.example.com/kiosk:3.0.5
