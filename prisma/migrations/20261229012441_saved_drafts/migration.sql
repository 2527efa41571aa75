-- AlterTable
ALTER TABLE "Assignment" ADD COLUMN     "draftTab" TEXT;

-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "rulingLeaseTabs" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- CreateTable
CREATE TABLE "SavedDraft" (
    "projectId" INTEGER NOT NULL,
    "userId" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "runId" INTEGER,
    "content" JSONB,
    "version" INTEGER NOT NULL DEFAULT 0,
    "tab" TEXT,
    "submitted" BOOLEAN NOT NULL DEFAULT false,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "SavedDraft_pkey" PRIMARY KEY ("projectId","userId","subject")
);

-- CreateIndex
CREATE INDEX "SavedDraft_runId_idx" ON "SavedDraft"("runId");

-- AddForeignKey
ALTER TABLE "SavedDraft" ADD CONSTRAINT "SavedDraft_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SavedDraft" ADD CONSTRAINT "SavedDraft_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SavedDraft" ADD CONSTRAINT "SavedDraft_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;
