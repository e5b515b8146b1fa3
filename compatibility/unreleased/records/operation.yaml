apiVersion: v1
kind: ConfigMap
metadata:
  name: nodedeck-operation.032ab8561ca9
  namespace: operation
  uid: d78702a5-bbec-4b5e-923d-1e01143c10e6
  labels:
    nodedeck.dev/operation: 032ab8561ca9
  annotations:
    nodedeck.dev/signature: '{"version":1,"key":"f895099d","seal":"4c7b0746-d6dc-4d1f-84b4-7b2847fcdc35","hmac":"af0a3efc76124aeb72a1e3fc5c412a76a06fd0714a5fd719d6ab6e62d79fedb6"}'
binaryData:
  operation.json.gz: H4sIAAAAAAAAA71Vy27bMBD8lz1LCkW9LJ7a9AH0kFNSFEjhw4pc2YIlUiApJ0bgfy8o26nTNk1f6G1J7HJnd2akB+gUCGAZx2ZRlKnEGiJYGexBPIDfjQQCLI09Soq7AVcE+wikJfSkXnsQwBkv45THWXrDCsEywYqkTotbiMB5tJ7U5Q4EmE5JYUay6I19Rfc4jD0l0gwQAUpvbOg3ObIaB3ohf2XNNDoQnw9ZY4++NXaA5T4CHEdrtqQ+at/1B3hVzNKYVd/BQylp9KRAfF5GYDu3cQHEgBpXNJD2F1/DsKOqKSQWRc4kS9u8YoryhLdZXtdqUWBa5xmlyBcsYbySbcZ4UWBDVc1k3apEkeS0wKrJMCsozYkpSnJZSyzallEm03bBG5XxhJQqijKjcsFLzKtGKTZv/a7TytwFiAp38/hXRivcQQQ3E7lD9ImUPsU368kew/e2OwTX6Cd7DKe5ehlBa80QJmSCMYhgOu7udPbdQLdGB1reTdaMdHFJtu90ALVG9wY12o4ciBZ7R4F3mul5ANlPztPMbeDVjSjDK2d7jeBI+Nnd/kjxqQwEdLq1CBFsOh30eoVy3Wl6S2NvdqeatQmpD6faU/PkPt4sXNKZn5VHTxuFbeOWQLAI5Br1is7sMI0ri4riQ58/w3qwkoCpmbSfYp6zPN5MDcXbNMnyJIttPRtt7v0hPFMWNeZlI+sqC5wMh1cdiDSCwTh/dX7hDG6uSRqtDudxjS60U4HFR2M+498yKfkiGKSh1th58i1Z1xkNAo744OURgnBoCOZ8Sm/8uOLRmpUlN7tuRjbPgnYzB/hjdFXCa3Ybykmr52ZIiyRNecj6hxpU1OLU+/+hwlOrv9Lhr+H9fSW2DVMyQ1lRUz1RIv9Wifz0PQ6/E9BEihQ8r86RtOr0CvbL/ReDph+qmAYAAA==
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: nodedeck-seal.032ab8561ca9.db2969a3
  namespace: operation
  uid: 4c7b0746-d6dc-4d1f-84b4-7b2847fcdc35
  labels:
    nodedeck.dev/operation: 032ab8561ca9
