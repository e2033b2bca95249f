apiVersion: apps/v1
kind: Deployment
metadata:
  name: basket
  namespace: shop
spec:
  selector:
    matchLabels:
      app: basket
  template:
    metadata:
      labels:
        app: basket
    spec:
      containers:
        - name: basket
          image: registry.example.com/basket:2.3.1
