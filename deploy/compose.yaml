# A cluster on one machine, behind the HTTPS proxy of nginx.conf. Its passwords and address come
# from a file named .env beside this one, which may set any other HELDOUT_ variable too.
# See docs/deploying.md.
name: heldout

x-heldout: &heldout
  build: ..
  env_file: .env
  environment:
    HELDOUT_DATABASE_URL: postgresql://heldout:${POSTGRES_PASSWORD:?set it in .env}@database:5432/heldout
    HELDOUT_REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@broker:6379/0
    HELDOUT_PUBLIC_URL: ${HELDOUT_PUBLIC_URL:?set it in .env}
    HELDOUT_TRUSTED_PROXIES: ${NETWORK:-172.29.88}.1  # the host, as a container sees it
  volumes:
    - data:/data
    - backups:/backups
  depends_on:
    database: { condition: service_healthy }
    broker: { condition: service_started }
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: ["/tmp:size=2g,mode=1777"]  # where runs have their scratch folders
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  web:
    <<: *heldout
    command: [web, --host, 0.0.0.0]
    ports: ["127.0.0.1:8000:8000"]

  worker:
    <<: *heldout
    command: [worker, --slots, "2"]
    healthcheck: { disable: true }  # the image's asks a web server
    deploy: { replicas: 2 }

  database:
    image: postgres:15-bookworm
    environment:
      POSTGRES_USER: heldout
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    command: [postgres, -c, max_connections=200]
    volumes: ["database:/var/lib/postgresql/data"]
    shm_size: 256mb
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, heldout]
      interval: 2s
      retries: 60
    restart: unless-stopped

  broker:  # it only wakes workers, so it keeps nothing
    image: redis:7-bookworm
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    restart: unless-stopped

networks:
  default:
    ipam:
      config:
        - subnet: ${NETWORK:-172.29.88}.0/24
          gateway: ${NETWORK:-172.29.88}.1

volumes:
  data:
  backups:
  database:
