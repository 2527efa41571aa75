-- AlterTable
ALTER TABLE "Prediction" ADD COLUMN     "labelledStep" INTEGER;
