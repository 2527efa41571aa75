-- AlterTable
ALTER TABLE "Release" ADD COLUMN     "labelledRuns" INTEGER[] DEFAULT ARRAY[]::INTEGER[];

-- CreateTable
CREATE TABLE "Rerun" (
    "runId" INTEGER NOT NULL,
    "replay" TEXT NOT NULL,
    "attempt" TEXT NOT NULL,
    "correction" JSONB NOT NULL,
    "succeeded" BOOLEAN NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Rerun_pkey" PRIMARY KEY ("runId","replay","attempt")
);

-- AddForeignKey
ALTER TABLE "Rerun" ADD CONSTRAINT "Rerun_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- A finished release never changes.
CREATE TRIGGER frozen BEFORE UPDATE ON "Release"
  FOR EACH ROW WHEN (OLD.digest IS NOT NULL) EXECUTE FUNCTION refuse_change();
