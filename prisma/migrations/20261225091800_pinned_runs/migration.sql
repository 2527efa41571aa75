-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "everPinned" BOOLEAN NOT NULL DEFAULT false;
