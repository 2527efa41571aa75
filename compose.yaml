# One server with its own Postgres. docs/operations.md says how to add more.
services:
  faultline:
    build: .
    init: true
    restart: unless-stopped
    stop_grace_period: 30s
    ports:
      - 127.0.0.1:3000:3000
    environment:
      DATABASE_URL: postgresql://faultline:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@postgres/faultline
    volumes:
      - data:/data
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: faultline
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, faultline]
      interval: 5s
      retries: 20

volumes:
  data:
  postgres:
