-- AlterTable
ALTER TABLE "Assignment" ADD COLUMN     "skipNote" TEXT,
ADD COLUMN     "skipReason" TEXT;

-- CreateTable
CREATE TABLE "StepComments" (
    "id" SERIAL NOT NULL,
    "runId" INTEGER NOT NULL,
    "userId" TEXT NOT NULL,
    "content" JSONB NOT NULL DEFAULT '[]',
    "version" INTEGER NOT NULL DEFAULT 0,
    "tab" TEXT,

    CONSTRAINT "StepComments_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "StepComments_runId_userId_key" ON "StepComments"("runId", "userId");

-- AddForeignKey
ALTER TABLE "StepComments" ADD CONSTRAINT "StepComments_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "StepComments" ADD CONSTRAINT "StepComments_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
