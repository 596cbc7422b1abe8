#pragma once

#include <QTcpServer>
#include <QTcpSocket>

#include "core/io/sources/benchmarks.h"

namespace asnmf::test {

// Answers every request with `body`, on this machine alone. It needs its thread's event loop to run.
class LoopbackServer {
 public:
  LoopbackServer() {
    if (!server_.listen(QHostAddress::LocalHost)) throw std::runtime_error("Cannot listen on the loopback");
    QObject::connect(&server_, &QTcpServer::newConnection, [this] {
      QTcpSocket* socket = server_.nextPendingConnection();
      QObject::connect(socket, &QTcpSocket::readyRead, [this, socket] {
        if (!socket->readAll().endsWith("\r\n\r\n")) return;
        ++requests;
        socket->write("HTTP/1.1 " + status + "\r\nConnection: close\r\nContent-Length: " +
                      QByteArray::number(body.size() + bytesWithheld) + "\r\n\r\n" + body);
        if (!stalls) socket->disconnectFromHost();
      });
    });
  }

  QString address() const { return QString("http://127.0.0.1:%1").arg(server_.serverPort()); }

  // The one that `body` holds at first.
  Benchmark benchmark() const {
    return {"tiny",       "Tiny",     "tiny.csv", 2, 2, 3, {address() + "/tiny.csv"},
            "Its makers", "<b>Terms", address()};
  }

  QByteArray status = "200 OK";
  QByteArray body = "1,a,4\n1,b,5\n2,a,3\n";
  qsizetype bytesWithheld = 0;  // Promised, and never sent.
  bool stalls = false;
  int requests = 0;

 private:
  QTcpServer server_;
};

}  // namespace asnmf::test
