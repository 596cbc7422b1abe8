#include <QImage>

#include "tests/support/test_main.h"
#include "ui/workspace/load_data.h"

namespace asnmf {

class DecodeImageTest : public QObject {
  Q_OBJECT

 private Q_SLOTS:
  void readsDeepAndColourImages() {
    const test::Folder folder;
    QImage deep(2, 1, QImage::Format_Grayscale16);
    std::fill_n(reinterpret_cast<quint16*>(deep.bits()), 2, 1000);
    QImage colour(2, 1, QImage::Format_ARGB32);
    colour.setPixelColor(0, 0, Qt::red);
    colour.setPixelColor(1, 0, Qt::transparent);
    QVERIFY(deep.save(folder.filePath("deep.png")) && colour.save(folder.filePath("colour.png")));
    QCOMPARE(decodeImage(folder.read("deep.png")).pixels, (std::vector<float>{1000, 1000}));
    QCOMPARE(decodeImage(folder.read("colour.png")).pixels, (std::vector<float>{76.245F, 255}));
    QVERIFY(!test::errorOf([] { decodeImage("no image"); }).isEmpty());
  }
};

ASNMF_REGISTER_TEST(DecodeImageTest)

}  // namespace asnmf

#include "decode_image_test.moc"
