-- AlterTable
ALTER TABLE "LiveRun" ADD COLUMN     "misreadings" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "nextReadAt" TIMESTAMPTZ(3),
ADD COLUMN     "unreadSpans" INTEGER NOT NULL DEFAULT 0;

-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "disputedAt" TIMESTAMPTZ(3);
