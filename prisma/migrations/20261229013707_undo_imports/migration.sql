-- AlterTable
ALTER TABLE "Import" ADD COLUMN     "completedRunIds" INTEGER[] DEFAULT ARRAY[]::INTEGER[],
ADD COLUMN     "sightings" JSONB NOT NULL DEFAULT '[]',
ADD COLUMN     "tables" JSONB,
ADD COLUMN     "undoneAt" TIMESTAMPTZ(3);

-- AlterTable
ALTER TABLE "Rerun" ADD COLUMN     "file" TEXT;

-- AlterTable
ALTER TABLE "Review" ADD COLUMN     "importId" TEXT;

-- AlterTable
ALTER TABLE "Ruling" ADD COLUMN     "importId" TEXT;
