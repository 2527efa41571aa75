-- AlterTable
ALTER TABLE "Release" ADD COLUMN     "withdrawalReason" TEXT,
ADD COLUMN     "withdrawnAt" TIMESTAMPTZ(3);

-- CreateTable
CREATE TABLE "Mask" (
    "id" SERIAL NOT NULL,
    "projectId" INTEGER NOT NULL,
    "origin" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "kind" TEXT,
    "value" TEXT,
    "keep" TEXT[] DEFAULT ARRAY[]::TEXT[],

    CONSTRAINT "Mask_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "Mask_projectId_origin_key_key" ON "Mask"("projectId", "origin", "key");

-- AddForeignKey
ALTER TABLE "Mask" ADD CONSTRAINT "Mask_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- The one change that a finished release allows is its withdrawal, once.
DROP TRIGGER frozen ON "Release";
CREATE TRIGGER frozen BEFORE UPDATE ON "Release"
  FOR EACH ROW WHEN (OLD.digest IS NOT NULL AND (OLD."withdrawnAt" IS NOT NULL OR
    to_jsonb(OLD) - 'withdrawnAt' - 'withdrawalReason' <> to_jsonb(NEW) - 'withdrawnAt' - 'withdrawalReason'))
  EXECUTE FUNCTION refuse_change();

-- Each existing release has its masks in the input of its job. A kind takes its latest exceptions.
WITH asked AS (
  SELECT r."projectId", r."createdAt", j.input -> 'redact' AS redact
  FROM "Release" r JOIN "Job" j ON j.id = r."jobId"
)
INSERT INTO "Mask" ("projectId", origin, key, kind, value, keep)
SELECT DISTINCT ON ("projectId", origin, key) "projectId", origin, key, kind, value, keep
FROM asked, LATERAL (
  SELECT 'kind' AS origin, kind AS key, kind, NULL AS value,
    ARRAY(SELECT jsonb_array_elements_text(redact -> 'keep')) AS keep
  FROM jsonb_array_elements_text(redact -> 'kinds') kind
  UNION ALL
  SELECT 'picked', hit, NULL, NULL, '{}' FROM jsonb_array_elements_text(redact -> 'hits') hit
  UNION ALL
  SELECT 'typed', left(encode(sha256(convert_to(typed, 'UTF8')), 'hex'), 16), NULL, typed, '{}'
  FROM jsonb_array_elements_text(redact -> 'texts') typed
) mask
ORDER BY "projectId", origin, key, "createdAt" DESC;
