-- AlterTable
ALTER TABLE "Ruling" ADD COLUMN     "unconfirmed" BOOLEAN NOT NULL DEFAULT false;

-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "extraNote" TEXT,
ADD COLUMN     "formerNote" TEXT;
