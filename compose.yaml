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
      # Each of these comes from .env or the shell, and stays unset if neither has it.
      NEXTAUTH_URL:
      NEXTAUTH_SECRET:
      FAULTLINE_TRUST_PROXY:
      FAULTLINE_METRICS_TOKEN:
      FAULTLINE_LOG_LEVEL:
      FAULTLINE_LOG_ERROR_MESSAGES:
      FAULTLINE_TASK_PROCESSES:
      FAULTLINE_TASK_SECONDS:
      FAULTLINE_TASK_MEGABYTES:
      FAULTLINE_OIDC_ISSUER:
      FAULTLINE_OIDC_CLIENT_ID:
      FAULTLINE_OIDC_CLIENT_SECRET:
      FAULTLINE_OIDC_NAME:
      FAULTLINE_MODEL_URL:
      FAULTLINE_MODEL_NAME:
      FAULTLINE_MODEL_KEY:
      FAULTLINE_MODEL_CONTEXT:
      FAULTLINE_MODEL_BUDGET:
      FAULTLINE_MODEL_TIMEOUT:
      FAULTLINE_MODEL_EMBEDDING:
      FAULTLINE_S3_BUCKET:
      FAULTLINE_S3_ENDPOINT:
      AWS_ACCESS_KEY_ID:
      AWS_SECRET_ACCESS_KEY:
      AWS_SESSION_TOKEN:
      AWS_REGION:
      AWS_MAX_ATTEMPTS:
      AWS_EC2_METADATA_DISABLED:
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
