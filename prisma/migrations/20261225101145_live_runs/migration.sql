-- CreateEnum
CREATE TYPE "LiveCloser" AS ENUM ('harness', 'silence');

-- CreateTable
CREATE TABLE "LiveRun" (
    "id" SERIAL NOT NULL,
    "projectId" INTEGER NOT NULL,
    "sourceId" TEXT NOT NULL,
    "opening" JSONB,
    "spanTask" TEXT NOT NULL DEFAULT '',
    "ending" JSONB,
    "constraintsRevision" INTEGER NOT NULL,
    "stepCount" INTEGER NOT NULL DEFAULT 0,
    "spanCount" INTEGER NOT NULL DEFAULT 0,
    "bytes" INTEGER NOT NULL DEFAULT 0,
    "warning" JSONB,
    "problem" TEXT,
    "openedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "heardAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "closedBy" "LiveCloser",
    "runId" INTEGER,
    "earlierRunIds" INTEGER[] DEFAULT ARRAY[]::INTEGER[],
    "addedRun" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "LiveRun_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "LiveStep" (
    "liveRunId" INTEGER NOT NULL,
    "number" INTEGER NOT NULL,
    "body" TEXT NOT NULL,
    "stamp" TEXT NOT NULL,

    CONSTRAINT "LiveStep_pkey" PRIMARY KEY ("liveRunId","number")
);

-- CreateTable
CREATE TABLE "LiveSpan" (
    "liveRunId" INTEGER NOT NULL,
    "spanId" TEXT NOT NULL,
    "body" TEXT NOT NULL,

    CONSTRAINT "LiveSpan_pkey" PRIMARY KEY ("liveRunId","spanId")
);

-- CreateTable
CREATE TABLE "LiveWatcher" (
    "liveRunId" INTEGER NOT NULL,
    "userId" TEXT NOT NULL,

    CONSTRAINT "LiveWatcher_pkey" PRIMARY KEY ("liveRunId","userId")
);

-- CreateIndex
CREATE INDEX "LiveRun_closedBy_projectId_id_idx" ON "LiveRun"("closedBy", "projectId", "id");

-- CreateIndex
CREATE INDEX "LiveRun_runId_idx" ON "LiveRun"("runId");

-- CreateIndex
CREATE UNIQUE INDEX "LiveRun_projectId_sourceId_key" ON "LiveRun"("projectId", "sourceId");

-- AddForeignKey
ALTER TABLE "LiveRun" ADD CONSTRAINT "LiveRun_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "LiveRun" ADD CONSTRAINT "LiveRun_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "LiveStep" ADD CONSTRAINT "LiveStep_liveRunId_fkey" FOREIGN KEY ("liveRunId") REFERENCES "LiveRun"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "LiveSpan" ADD CONSTRAINT "LiveSpan_liveRunId_fkey" FOREIGN KEY ("liveRunId") REFERENCES "LiveRun"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "LiveWatcher" ADD CONSTRAINT "LiveWatcher_liveRunId_fkey" FOREIGN KEY ("liveRunId") REFERENCES "LiveRun"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "LiveWatcher" ADD CONSTRAINT "LiveWatcher_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
