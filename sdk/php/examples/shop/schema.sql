CREATE TABLE stock (sku VARCHAR(40) PRIMARY KEY, cents INT NOT NULL, available INT NOT NULL);
CREATE TABLE orders (id CHAR(32) PRIMARY KEY, address VARCHAR(200) NOT NULL, cents INT NOT NULL, status VARCHAR(20) NOT NULL)
    CHARACTER SET utf8mb4;
CREATE TABLE reservations (order_id CHAR(32), sku VARCHAR(40), PRIMARY KEY (order_id, sku));

INSERT INTO stock VALUES ('mug', 1200, 10000), ('sofa', 90000, 1000), ('teapot', 3500, 0);
