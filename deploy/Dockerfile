# From the repository's root: docker build -f deploy/Dockerfile -t nodedeck .
FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
ARG NODEDECK_BASE_PATH=""
RUN npm run build

FROM node:22-bookworm-slim
WORKDIR /app
COPY --from=build /source/package.json /source/LICENSE ./
COPY --from=build /source/bin bin
COPY --from=build /source/dist dist
# The files stay root's. Nodedeck writes none, so the file system can be read-only.
USER 1000:1000
ENV NODEDECK_HOST=0.0.0.0
EXPOSE 3000
ENTRYPOINT ["node", "bin/nodedeck.js"]
