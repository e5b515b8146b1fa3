apiVersion: v1
kind: ConfigMap
metadata:
  name: nodedeck-sign-outs
  namespace: sign-outs
data:
  508d13ed9d51abb507b493a084b49f3b9d721ed07be9243ef1c1a921f1cd0de2: '2100-01-01T00:00:00.000Z'
