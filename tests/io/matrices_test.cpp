#include <cmath>

#include "core/io/formats/image_files.h"
#include "core/io/matrices/matrix_source.h"
#include "tests/support/archives.h"
#include "tests/support/reading.h"

namespace asnmf {

class MatricesTest : public QObject {
  Q_OBJECT

  // These images are one row of pixels, with a digit for each.
  static GreyImage decodeDigits(const QByteArray& content) {
    GreyImage image{{static_cast<int>(content.size()), 1}, {}, 255};
    for (const char digit : content) image.pixels.push_back(static_cast<float>(digit - '0'));
    return image;
  }

  // As "a b | s1/x=1,? s2/y=0,2", where ? is an empty cell.
  static QString textOf(const DataMatrix& matrix) {
    QString text = matrix.features.join(' ') + " |";
    for (Index sample = 0; sample < matrix.sampleCount(); ++sample) {
      QStringList cells;
      for (const float cell : matrix.cellsOf(sample))
        cells << (std::isnan(cell) ? "?" : QString::number(cell));
      text += ' ' + matrix.samples[sample] +
              (matrix.labels.isEmpty() ? QString() : '/' + matrix.labels[sample]) + '=' + cells.join(',');
    }
    return text;
  }

  static DatasetPtr load(const QByteArray& content, const QString& options = {}) {
    return loadMatrix({test::savedAs("matrix.csv", content), {}, test::optionsOf(options)}, decodeDigits);
  }
  // The matrix, or else the refusal.
  static QString outcome(const QByteArray& content, const QString& options = {}) {
    QString text;
    const QString refusal = test::errorOf([&] { text = textOf(*load(content, options)->matrix); });
    return text + refusal;
  }
  static void addColumns() {
    QTest::addColumn<QByteArray>("content");
    QTest::addColumn<QString>("options");
    QTest::addColumn<QString>("expected");
  }
  static void row(const char* name, const QByteArray& content, const QString& expected,
                  const QString& options = {}) {
    QTest::newRow(name) << content << options << expected;
  }

 private Q_SLOTS:
  void reads_data() {
    addColumns();
    const QByteArray clean = "sample,a,b\nx,1.5,0\ny,,2\n";
    const QString plain = "a b | x=1.5,0 y=?,2";
    row("clean", clean, plain);
    row("gzip", test::gzipped(clean), plain);
    row("Excel", "\xef\xbb\xbfMy data;;;\r\nsample;a;b;\r\n\"x\";1,5;0;\r\ny;NA;2;\r\n;;;\r\n", plain);
    row("pandas' index", ",sample,a,b\n0,x,1.5,0\n1,y,,2\n", plain);
    row("columns", "gene\tx\ty\na\t1.5\tNA\nb\t0\t2\n", plain);
    row("R", "\"x\" \"y\"\n\"a\" 1.5 NA\n\"b\" 0 2\n", plain, "samples=columns");
    row("sums", "sample,a,b,Total\nx,1.5,0,1.5\ny,,2,2\nTotal,1.5,2,3.5\n", plain);
    row("units", "sample,a,b,c\n,-,-,-\nx,1,2,3\ny,,,\nz,4,5,6\n", "a b c | x=1,2,3 y=?,?,? z=4,5,6");
    row("a remark", clean + "From the lab,,\n", plain);
    row("genes in columns", "geneA,gene_B\n1,2\n3,4\n", "geneA gene_B | 1=1,2 2=3,4");
    row("spectra", "Wavelength (nm),x,y\n400,1,2\n410,3,4\n", "400 410 | x=1,3 y=2,4");
    row("numbered features", ",S1,S2\n0,1,2\n1,3,4\n", "0 1 | S1=1,3 S2=2,4");
    row("a description", "gene,about,x,y\na,one thing,1.5,\nb,another,0,2\n", plain);
    row("a marker", "sample,a,b\nx,1.5,0\ny,-1,2\n", plain, "missing=-1");
    row("bare", "1,2,3\n4,5,6\n", "1 2 3 | 1=1,2,3 2=4,5,6");
    row("numbers for names", "id,a,b\n17,1,2\n4,3,4\n", "a b | 17=1,2 4=3,4", "samples=rows");
    row("wavelengths", "400,410,420,430,440,450,460,470\n1,2,1,2,1,2,1,2\n0,0,0,0,0,0,0,0\n",
        "400 410 420 430 440 450 460 470 | 1=1,2,1,2,1,2,1,2 2=0,0,0,0,0,0,0,0");
    row("two naming columns", "Type,Subtype,S1,S2\nC>A,ACA,1,2\nC>A,ACC,3,4\nC>T,ACA,5,6\nC>T,ACC,7,8\n",
        "C>A ACA C>A ACC C>T ACA C>T ACC | S1=1,3,5,7 S2=2,4,6,8");
    row("repeated names", "gene,x,y\na,1,0\na,2,0\nb,3,0\n", "a a (2) b | x=1,2,3 y=0,0,0");
    row("a taken number", "gene,x,y\na,1,0\na,2,0\na (2),3,0\n", "a a (2) a (2) (2) | x=1,2,3 y=0,0,0");
    row("label column", "a,b,label\n1,2,7.0\n3,4,8.0\n", "a b | 1/7=1,2 2/8=3,4");
    row("label row", "gene,x,y\nclass,ill,well\na,1,2\nb,3,4\n", "a b | x/ill=1,3 y/well=2,4");
    row("below samples", "sample,x,y\nlabel,ill,well\na,1,2\nb,3,4\n", "a b | x/ill=1,3 y/well=2,4");
    row("a few words", "1,2,cat\n3,4,dog\n5,6,cat\n7,8,dog\n",
        "1 2 | 1/cat=1,2 2/dog=3,4 3/cat=5,6 4/dog=7,8");
    row("named labels", "a,kind,b\n1,5,2\n3,6,4\n", "a b | 1/5=1,2 2/6=3,4", "label-column=kind");
    row("no labels", "a,b,label\n1,2,7\n3,4,8\n", "a b | 1=1,2 2=3,4", "label-column=none");
    const QByteArray market =
        "%%MatrixMarket matrix coordinate integer general\n2 3 3\n2 2 4\n1 1 5\n2 2 1\n";
    row("Matrix Market", market, "1 2 | 1=5,0 2=0,5 3=0,0");
    row("its rows", market, "1 2 3 | 1=5,0,0 2=0,5,0", "samples=rows");
    row("images",
        test::zipped({{"set/README", "text"},
                      {"__MACOSX/set/s2/._1.png", "?"},
                      {"set/s10/1.png", "12"},
                      {"set/s2/10.PNG", "34"},
                      {"set/s2/9.png", "50"}}),
        "pixel_0_0 pixel_0_1 | s2/9.png/s2=5,0 s2/10.PNG/s2=3,4 s10/1.png/s10=1,2");
    row("licence plates",
        test::zipped({{"LICENSE", "text"}, {"license_1.png", "12"}, {"license_2.png", "34"}}),
        "pixel_0_0 pixel_0_1 | license_1.png=1,2 license_2.png=3,4");
    row("16 bits",
        test::zipped({{"a.pgm", "P5\n# 8 8\n2 1\n65535\n\x01\x02\xff\xfe"},
                      {"b.pgm", "P5 2 1 13107\n\x0a\x01\x01\x01"}}),
        "pixel_0_0 pixel_0_1 | a.pgm=258,65534 b.pgm=12805,1285");
  }
  void reads() {
    QFETCH(QByteArray, content);
    QFETCH(QString, options);
    QTEST(outcome(content, options), "expected");
  }

  void refuses_data() {
    addColumns();
    row("negative", "sample,a,b\nx,1,2\ny,3,-4\n", "line 3, \"b\": \"-4\" is negative");
    row("negative entry", "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 1 -5\n",
        "line 3: \"-5\" is negative");
    row("word", "a,b\n1,2\n3,x\n5,6\n", "line 3, \"b\": \"x\" is no number");
    row("short row", "a,b,c\n1,2,3\n4,5\n6,7,8\n", "line 3 has 2 fields");
    row("either way", ",x,y\na,1,2\nb,3,4\n", "--samples columns");
    row("either mark", "a;b\n1.234;2\n3;4\n", "--decimal");
    row("one sample", "1,2,3\n", "has one sample");
    row("zeros", "0,0\n0,0\n", "no value above 0");
    row("pairs", "user,item,rating\n1,2,3\n", "asnmf run");
    row("shape", "1,2,3\n4,5,6\n", "no image of 2 × 2", "shape=2x2");
    row("labels", "a,b\n1,2\n3,4\n", "no labels called \"kind\"", "label-column=kind");
    row("another size", test::zipped({{"a.png", "123"}, {"b.png", "12"}, {"c.png", "34"}}),
        "a.png has 3 × 1 pixels");
    row("half an image", test::zipped({{"a.pgm", "P5 2 1 65535\nabc"}}), "a.pgm. It is cut short");
    row("16 bits as text", test::zipped({{"a.pgm", "P2 2 1 65535\n1 2\n"}}), "binary PGM");
  }
  void refuses() {
    QFETCH(QByteArray, content);
    QFETCH(QString, options);
    QFETCH(QString, expected);
    const QString said = outcome(content, options);
    QVERIFY2(said.contains(expected), qPrintable(said));
  }

  void labelsFromAFileAlsoShowTheSamples() {
    const auto with = [](const QByteArray& labels, const QByteArray& table) {
      return outcome(table, "labels=" + test::savedAs("labels.csv", labels));
    };
    const QByteArray named = ",x,y\na,1,2\nb,3,4\nc,5,6\nd,7,8\n";
    for (const char* labels :
         {"sample,kind\ny,well\nz,odd\nx,ill\n", "ill\nwell\n", ",label,id\n0,well,y\n1,ill,x\n"})
      QCOMPARE(with(labels, named), "a b c d | x/ill=1,3,5,7 y/well=2,4,6,8");
    QCOMPARE(with(",0\n0,ill\n1,well\n", "1,2,3,4\n5,6,7,8\n"), "1 2 3 4 | 1/ill=1,2,3,4 2/well=5,6,7,8");
    QVERIFY(with("p,ill\nq,well\n", named).contains("names none of the samples"));
  }

  void namesLieBelowHeadingsOfGroups() {
    QCOMPARE(load("Who,Values,,\nsample,a,b,c\n" + QByteArray("x,1,2,3\n").repeated(12))
                 ->matrix->features.join(' '),
             "a b c");
  }

  void pixelsAreKnownByTheirNames() {
    const auto shapeOf = [](const QString& names) { return shapeOfPixels(names.split(' ')); };
    QCOMPARE(shapeOf("pixel_0_0 pixel_0_1 pixel_0_2 pixel_1_0 pixel_1_1 pixel_1_2"), QSize(3, 2));
    QVERIFY(!shapeOf("pixel1 pixel3 pixel2 pixel4").isValid());
    QCOMPARE(load("pixel1,pixel2,pixel3,pixel4\n1,2,3,4\n5,6,7,8\n")->matrix->shape, QSize(2, 2));
  }

  void newSamplesAreMatchedByName() {
    const DatasetPtr known = load("sample,a,b,c\nx,1,2,3\ny,4,5,6\n");
    const auto read = [&](const QByteArray& content) {
      return loadNewSamples(test::savedAs("new.csv", content), *known->matrix, {}, decodeDigits);
    };
    for (const char* content : {"id,c,z,a\nn,3,9,1\n", "id,n\nc,3\nz,9\na,1\n"}) {
      const NewSamples fresh = read(content);
      QCOMPARE(textOf(*fresh.samples), "a b c | n=1,?,3");
      QCOMPARE(fresh.warnings.size(), 2);
      QVERIFY(fresh.warnings[0].contains("\"b\"") && fresh.warnings[1].contains("\"z\""));
    }
    QCOMPARE(textOf(*read("7,8,9\n").samples), "a b c | 1=7,8,9");
    QVERIFY(test::errorOf([&] { read("p,q,r\n1,2,3\n"); }).contains("none of the 3 features"));
  }

  void numberedNewSamplesAreNotTakenForFeatures() {
    const auto read = [](const QByteArray& known, const QByteArray& content) {
      const DatasetPtr dataset = load(known, "samples=rows");
      return textOf(
          *loadNewSamples(test::savedAs("new.csv", content), *dataset->matrix, {}, decodeDigits).samples);
    };
    const QByteArray pandas = ",0,1\n0,1,2\n1,3,4\n";
    QCOMPARE(read(pandas, pandas), "0 1 | 0=1,2 1=3,4");
    QCOMPARE(read(pandas, pandas + "2,5,6\n"), "0 1 | 0=1,2 1=3,4 2=5,6");
    QCOMPARE(read("1,2\n3,4\n", "id,a,b\n1,1,2\n2,3,4\n3,5,6\n"), "1 2 | 1=1,2 2=3,4 3=5,6");
  }

  void imagesAreToldFromRatings() {
    const test::Folder folder;
    for (const char* name : {"a/1.png", "b/1.png"}) test::writeFile(folder.filePath(name), "12");
    QVERIFY(holdsImages(folder.path()) && holdsImages(folder.filePath("a/1.png")));
    QVERIFY(test::errorOf([&] { loadDataset({folder.path()}); }).contains("asnmf parts"));
    QCOMPARE(loadMatrix({folder.path()}, decodeDigits)->matrix->labels, (QStringList{"a", "b"}));
    QVERIFY(!holdsImages(test::writeFile(folder.filePath("ratings.csv"), "1,2\n")) &&
            !holdsImages(folder.path()));
  }
};

ASNMF_REGISTER_TEST(MatricesTest)

}  // namespace asnmf

#include "matrices_test.moc"
