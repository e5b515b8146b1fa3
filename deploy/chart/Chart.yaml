apiVersion: v2
name: nodedeck
description: A web console for the nodes of Cluster API clusters
version: 0.1.0
appVersion: 0.1.0
kubeVersion: '>=1.28.0-0'
